"""What ChatGPT's and Open WebUI's exports become."""

import json

from conversations.models import Conversation
from providers.models import Provider
from tests.factories import served_model
from tests.transfer.samples import NOON, bring, chatgpt, counts, node, outline, titled, zipped

CITE = "\ue200cite\ue202turn0search1\ue201"


def test_chatgpt_with_branches_tools_citations_and_gaps(person, worker, scripted):
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://file-1"}
    speech = {"content_type": "audio_transcription", "text": "And this?"}
    thoughts = {"content_type": "thoughts", "thoughts": [{"summary": "Add", "content": "Easy."}]}
    reference = {"matched_text": CITE, "alt": None, "items": [{"title": "T", "url": "https://t"}]}
    rich = chatgpt(
        "Rich",
        "end",
        rules=node("root", "system", ""),
        hidden=node("rules", "user", "About me", is_visually_hidden_from_conversation=True),
        q=node("hidden", "user", picture, "Sum", attachments=[{"id": "file-1", "name": "a.png"}]),
        old=node("q", "assistant", "Wrong", at=2),
        far=node("old", "user", "Far", at=3),
        near=node("old", "user", "Near", at=4),
        think=node("q", "assistant", at=5, content=thoughts),
        code=node("think", "assistant", to="python", content={"text": "1+1"}),
        out=node("code", "tool", name="python", content={"text": "2"}),
        empty=node("out", "assistant", ""),
        a=node("empty", "assistant", f"Two {CITE}【3†source】", content_references=[reference]),
        edited=node("a", "user", "Typo", at=6),
        end=node("a", "user", speech, picture, at=7),
    ) | {"create_time": NOON, "update_time": NOON + 60}
    looped = chatgpt("Looped", "b", a=node("b", "user", "Hi"), b=node("a", "assistant", "Ho"))
    bare = {"mapping": {"a": {"message": {"author": {"role": "user"}, "content": {"text": "Hi"}}}}}
    files = {
        "export/conversations-001.json": [bare, looped | {"id": "2", "is_archived": True}],
        "export/conversations-000.json": [rich, chatgpt("Empty"), looped],
        "export/user.json": {"email": "someone@example.com"},
    }
    job = bring(person, zipped(files))
    assert (job["source"], job["left_out"], *counts(job)) == ("chatgpt", 1, "completed", 4, 0, 1)
    assert job["problems"] == [{"title": "Empty", "cause": "It has no messages."}]
    assert Conversation.objects.exclude(archived_at=None).count() == 1
    here = titled(person)
    assert outline(person, here["Hi"]) == ["message Hi"]
    assert outline(person, here["Looped"]) == ["message Hi", "reply Ho", "completed"]
    assert outline(person, here["Rich"]) == [
        "message Sum +a.png",
        "<5> reply Wrong",
        "<5> completed",
        "<5> message Near",
        "reply Add\n\nEasy.",
        'reply python{"input":"1+1"}',
        'tool python{"input":"1+1"} 2',
        "reply Two ([T](<https://t>))",
        "completed",
        "<11> message Typo",
        "message And this? +a picture",
    ]
    state = person.state(here["Rich"])
    assert (state["active_at"], state["editable"]) == ("2023-11-15T12:01:00Z", 11)
    assert state["entries"][-1]["created_at"] == "2023-11-15T12:00:07.500000Z"

    for kind in Provider.Kind:
        model = served_model(scripted, kind.value, kind).name
        assert person.talk(here["Rich"], "Go on.", model=model)["status"] == "completed"
        sent = json.dumps(scripted.turn_requests[-1].body)
        assert "without its files (a.png)" in sent and "Wrong" not in sent
    assert {request.status for request in scripted.requests} == {200}


def test_open_webui_as_a_list_as_lines_or_as_one_chat(person):
    def text(kind, words):
        return [{"type": kind, "text": words}]

    output = [
        {"type": "reasoning", "summary": None, "content": text("output_text", "Hm.")},
        {"type": "function_call", "call_id": "1", "name": "clock", "arguments": "{}"},
        {"type": "function_call", "call_id": "2", "name": "sky", "arguments": {"at": 1.5}},
        {"type": "function_call_output", "call_id": "2", "output": text("input_text", "Blue")},
        {"type": "function_call_output", "call_id": "1", "output": text("input_text", "Noon")},
        {"type": "message", "content": text("output_text", "Fine [1].")},
    ]
    sources = [{"source": {"id": "f"}, "metadata": [{"name": "sky.pdf"}, {"name": "sky.pdf"}]}]
    files = [{"type": "image", "url": "data:image/png;base64,AAAA"}]
    messages = {
        "q": {"parentId": None, "role": "user", "content": "Weather?", "files": files},
        "bad": {"parentId": "q", "role": "assistant", "content": "", "error": {"content": "503"}},
        "a": {"parentId": "q", "role": "assistant", "output": output, "sources": sources},
        "gone": None,
    }
    chat = {"history": {"currentId": "a", "messages": messages}}
    row = {"id": "1", "title": "New", "chat": chat, "created_at": NOON, "updated_at": NOON}
    folded = (
        '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> So.\n</details>\n'
        '<details type="tool_calls" name="add" arguments="{&quot;a&quot;: 1}" result="2">\n'
        "<summary>Tool Executed</summary>\n</details>\nTwo."
    )
    flat = [{"role": "user", "content": "Add"}, {"role": "assistant", "content": folded}]
    old = {"title": "Old", "models": ["m"], "messages": flat, "timestamp": NOON * 1000}

    job = bring(person, [row, {"title": "Broken", "chat": {"history": {"messages": 7}}}])
    assert (job["source"], *counts(job)) == ("open_webui", "completed", 1, 0, 1)
    assert "chat.history.messages" in job["problems"][0]["cause"]
    lines = "\ufeff" + "\n".join(map(json.dumps, [row, old]))
    assert counts(bring(person, lines.encode())) == ("completed", 1, 1, 0)
    assert counts(bring(person, old)) == ("completed", 0, 1, 0)
    here = titled(person)
    assert outline(person, here["New"]) == [
        "message Weather? +a picture",
        "<3> failed",
        "reply Hm.",
        "reply clock{}",
        "tool clock{} Noon",
        'reply sky{"at":1.5}',
        'tool sky{"at":1.5} Blue',
        "reply Fine [1].",
        "reply Sources:\n\n1. sky.pdf",
        "completed",
    ]
    assert outline(person, here["Old"])[1:5] == [
        "reply So.",
        'reply add{"a": 1}',
        'tool add{"a": 1} 2',
        "reply Two.",
    ]
    assert person.state(here["Old"])["created_at"] == "2023-11-15T12:00:00Z"
