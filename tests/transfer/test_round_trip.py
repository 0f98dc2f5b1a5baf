"""A conversation is exported, imported again and continued. Nothing in the file is trusted."""

import json

from conversations.models import Conversation, Entry, Run
from providers.models import Provider
from tests.artifacts.test_attachments import upload as attach
from tests.factories import served_model
from tests.scripted import call, script
from tests.transfer.samples import bring, counts, export, titled
from workspaces.models import AuditRecord


def own(title, *entries, **fields):
    head = {"format": "cubeplex.conversation", "version": 1, "title": title}
    return head | {"entries": list(entries)} | fields


def said(text, kind="message", **fields):
    return {"kind": kind, "blocks": [{"type": "text", "text": text}]} | fields


def test_export_then_import_gives_the_same_conversation_which_goes_on(
    person, teammate, outsider, worker, scripted
):
    served_model(scripted, "signing", Provider.Kind.ANTHROPIC)
    served_model(scripted, "responding", Provider.Kind.OPENAI)
    scripted.side_text = "THE SUMMARY"
    chat = person.start(title="Plan <b> 报告", permissions="auto", open=True)
    calls = [call("bash", command="echo '```' > a.md; cat a.md"), call("present", path="a.md")]
    work = script({"think": "Look first.", "calls": calls}, "Made it.")
    person.talk(chat, "Read this.", files=[attach(person)])
    person.talk(chat, "/compact")
    teammate.talk(chat, work, model="signing")
    person.talk(chat, "A typo")
    edit = {"entry": person.state(chat)["editable"], "text": "No typo"}
    person.wait(person.post(f"conversations/{chat}/rerun/", **edit)["run"])

    first = export(teammate, chat)
    assert "filename*=UTF-8''Plan%20%3Cb%3E" in first.headers["Content-Disposition"]
    assert "signature" in str(list(Entry.objects.values("blocks")))
    assert b"signature" not in first.content and scripted.url.encode() not in first.content
    assert export(outsider, chat).status_code == 404
    assert counts(bring(outsider, first.content)) == ("completed", 1, 0, 0)
    (copy,) = titled(outsider).values()
    assert json.loads(export(outsider, copy).content) == json.loads(first.content)
    entries = outsider.state(copy)["entries"]
    assert entries[0]["author"] == {"id": None, "name": f"{person.user.name} (imported)"}
    assert [e["left_out"] for e in entries if e["left_out"]] == [["notes.txt"], ["a.md"], ["a.md"]]
    assert not any(e["run"] or e["files"] or e["artifact"] or e["changes"] for e in entries)
    assert [row["id"] for row in outsider.get("conversations/?q=made")["results"]] == [copy]

    for model in ("scripted", "signing", "responding"):
        assert outsider.talk(copy, "Go on.", model=model)["status"] == "completed"
        sent = json.dumps(scripted.turn_requests[-1].body)
        assert "THE SUMMARY" in sent and "No typo" in sent and "A typo" not in sent
    assert {request.status for request in scripted.requests} == {200}

    text = export(person, chat, "markdown").content.decode()
    assert text.startswith(f"# Plan \\<b\\> 报告\n\n## {person.user.name} · ")
    for part in ("not included: notes.txt", "> Look first.", "````\n```\n````", "> A typo"):
        assert part in text
    assert export(person, chat, "pdf").status_code == 400
    logged = AuditRecord.objects.filter(action__in=["exported", "imported"])
    assert logged.count() == 4


def test_a_file_names_nothing_here_and_leaves_nothing_running(person, teammate):
    theirs = teammate.start()
    signed = {"type": "thinking", "text": "Hm.", "wire": {"signature": "forged"}}
    bash = {"type": "call", "name": "bash", "text": '{"command": "ls"}'}
    ids = {"id": theirs, "run": theirs, "author_id": str(teammate.user.pk), "creator": theirs}
    details = {"details": {"signer": "forged", "files": [{"media": {"key": "forged"}}]}}
    ended = {"number": 3, "status": "succeeded", "command": "make"}
    busy = own(
        "Busy\0",
        said("Half \ud83d and \udc00, \\ud83d 😀\0", author=teammate.user.name, **ids, **details),
        {"kind": "reply", "blocks": [signed, bash, bash], "status": "streaming"},
        {"kind": "tool", "blocks": [bash], "status": "running", "background": True},
        {"kind": "tool", "blocks": [bash], "status": "waiting"},
        said("It ended.", "task", task=ended),
        **ids,
        open=True,
        permissions="auto",
        active_at="2999-01-01T00:00:00Z",
    )
    bad = [
        own("Newer", version=2),
        own("No text", {"kind": "message"}),
        own("Adrift", said("Gist", "summary", kept_from=1, pinned=7)),
        own("Circular", said("Hello", replaced_by=1)),
        own("Undated", said("Hello", created_at="soon")),
    ]
    job = bring(person, [busy, *bad])
    assert counts(job) == ("completed", 1, 0, 5)
    assert [each["title"] for each in job["problems"]] == [each["title"] for each in bad]
    assert "entries.0.created_at" in job["problems"][-1]["cause"]

    state = person.state(titled(person)["Busy␀"])
    assert (state["open"], state["permissions"], state["editable"]) == (False, "ask", None)
    assert state["active_at"] < "2999" and not Run.objects.exists()
    statuses = [entry["status"] for entry in state["entries"]]
    assert statuses == ["done", "stopped", "unknown", "stopped", "done", "stopped"]
    assert state["entries"][0]["text"] == "Half � and �, \\ud83d 😀␀"
    assert state["entries"][4]["task"]["number"] == 0
    stored = str(list(Conversation.objects.get(pk=state["id"]).entries.values()))
    assert not any(word in stored for word in ("forged", theirs, str(teammate.user.pk)))
