"""The agent saves, is given, corrects and forgets memories, and people look after them."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.context import Item, View
from agents.memories import actions
from agents.memories.models import Cue, SavedMemory
from agents.memories.recalling import newly_relevant
from agents.memories.shelves import personal_shelf, workspace_shelf
from agents.traces.requests import rebuild
from conversations.models import Conversation, Entry, Run
from core.errors import RefusalError
from cubeplex.tidying.erasing import finish_purges
from tests.factories import served_model
from tests.scripted import call, script
from tests.services import wait_until
from tests.transfer.samples import export
from workspaces.models import AuditRecord


def add(who, text, **fields):
    return who.post("memories/", workspace=who.workspace_id, text=text, **fields)["id"]


def listed(who, query=""):
    return [row["text"] for row in who.get(f"memories/?{query}")["results"]]


def using(name, /, **arguments):
    return script({"calls": [call(name, **arguments)]}, "Done.")


def result(who, conversation):
    return who.entries(conversation, "tool")[-1]["blocks"][1]["text"]


def sent(scripted):
    return json.dumps(scripted.turn_requests[-1].body, ensure_ascii=False)


def test_a_memory_travels_once_with_the_message_and_again_after_a_summary_or_a_clear(
    person, scripted, worker
):
    chat = person.start()
    person.talk(chat, "How do we deploy?")
    add(person, "Answer in Dutch.", always=True)
    fact = add(person, "Deployments freeze on Fridays.", scope="workspace")
    add(person, "The cat is called Miso.")
    for text in ("When is deploying allowed?", "And a deploy on Monday?"):
        person.talk(chat, text)
    bare, first, second = (request.body for request in scripted.turn_requests)
    for earlier, later in ((bare, first), (first, second)):
        assert later["tools"] == earlier["tools"]
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
    assert all(word in str(first["messages"][-1]) for word in ("Dutch", "Fridays", "allowed?"))
    assert [sent(scripted).count(word) for word in ("Dutch", "Fridays", "Miso")] == [1, 1, 0]

    person.do("PATCH", f"memories/{fact}/", {"text": "Deployments freeze on Sundays."})
    person.talk(chat, "Deploy now?")
    assert [m["text"] for m in person.entries(chat, "reply")[-1]["memories"]] == [
        "Deployments freeze on Sundays."
    ]
    traced = rebuild(Entry.objects.filter(kind="reply").order_by("number")[1]).history[-1].text
    assert traced == first["messages"][-1]["content"]
    for command in ("/compact", "/clear"):
        person.talk(chat, command)
        person.talk(chat, "Deploy?")
        assert [sent(scripted).count(word) for word in ("Dutch", "Sundays", "Fridays")] == [1, 1, 0]


def test_matching_takes_one_query_and_none_in_a_workspace_without_memories(person, model):
    chat = person.start()

    def given(text, summary=None, *later):
        conversation = Conversation.objects.select_related("workspace").get(pk=chat)
        message = Item(1, "message", "done", [{"type": "text", "text": text}])
        view = View(summary, None, [message, *later])
        newly_relevant(conversation, view, 100_000)
        with CaptureQueriesContext(connection) as queries:
            found = newly_relevant(conversation, view, 100_000)
        return len(queries), [each["text"] for each in found]

    assert given("Anything") == (0, [])
    for text in (
        "Zoë signs invoices",
        "季度报告在周五",
        *(f"Customer {n} pays" for n in range(12)),
    ):
        add(person, text)
    assert given("Who is ZOE? Ask the customer") == (
        1,
        ["Zoë signs invoices", *given("pay")[1][:7]],
    )
    assert given("Does customer 3 pay an invoice?")[1][:2] == [
        "Customer 3 pays",
        "Zoë signs invoices",
    ]
    assert given("写报告")[1] == ["季度报告在周五"]
    assert given("What is the time?") == (1, [])
    # A summary in the middle of a turn takes them out of view, so its request is matched again.
    summary = Entry(number=9)
    assert given("Zoe?", summary, Item(7, "reply", "done", []))[1] == ["Zoë signs invoices"]
    assert given("Zoe?", summary, Item(10, "reply", "done", [])) == (0, [])
    assert listed(person, "q=zoe+invoicing") == listed(person, "q=voic") == ["Zoë signs invoices"]


def test_the_agent_keeps_personal_memories_freely_and_shares_only_with_approval(
    person, teammate, scripted, worker
):
    chat = person.start(permissions="auto")
    person.talk(chat, using("remember", text="Likes tea", always=True))
    (mine,) = person.get("memories/")["results"]
    assert (mine["scope"], mine["by_agent"], listed(teammate)) == ("personal", True, [])
    person.talk(chat, using("remember", text="Likes coffee", replaces=mine["id"]))
    assert "Saved memories" not in sent(scripted)
    assert [(m.text, m.always) for m in SavedMemory.objects.all()] == [("Likes coffee", True)]

    for decision, shared in (("deny", []), ("approve", ["Likes coffee"])):
        moving = using("remember", text="Likes coffee", replaces=mine["id"], scope="workspace")
        run = person.talk(chat, moving)
        assert "This conversation is private" in run["cards"][0]["risk"]
        assert listed(teammate) == []
        person.answer(run["cards"][0], decision)
        person.wait_idle(chat)
        assert listed(teammate) == shared
    assert "coffee" not in str(list(AuditRecord.objects.values()))
    assert AuditRecord.objects.filter(target_kind="savedmemory").count() == 1

    together = teammate.start(permissions="auto", open=True)
    teammate.talk(together, using("remember", text="Mine", scope="personal"))
    assert "Nothing was saved" in result(teammate, together)
    teammate.talk(together, using("forget", id=mine["id"]))
    assert (result(teammate, together), listed(person)) == ("Forgot: Likes coffee", [])
    teammate.talk(teammate.start(permissions="read_only"), "Hello")
    assert '"recall"' in sent(scripted)
    assert '"remember"' not in sent(scripted)


def test_opening_sharing_forking_or_exporting_later_gives_away_nothing_that_was_drawn_on(
    person, teammate, scripted, worker
):
    served_model(scripted, "claude-sonnet-4-6", "anthropic")  # It signs its thinking.
    add(person, "Allergic to SHELLFISH", always=True)
    add(person, "The office is in Ghent", scope="workspace", always=True)
    person.talk(person.start(), "My salary is SIXTY thousand")
    chat = person.start()
    path = f"conversations/{chat}/"
    assert person.get(f"{path}private-use/")["notice"] == ""
    calls = [call("search_conversations", query="salary"), call("recall")]
    steps = script({"think": "Hm.", "calls": calls}, {"think": "So.", "calls": [call("reread")]})
    person.talk(chat, steps, model="claude-sonnet-4-6", effort="high")
    replies = Entry.objects.filter(conversation=chat, kind="reply").order_by("number")
    traces = [rebuild(reply) for reply in replies.all()]

    def tells(anything):
        return [word for word in ("SHELLFISH", "SIXTY") if word in str(anything)]

    assert tells(sent(scripted)) == tells(person.state(chat)) == ["SHELLFISH", "SIXTY"]
    exported = export(person, chat).content
    assert (tells(exported), b"is withheld" in exported) == ([], True)
    for method, address in (("PATCH", path), ("POST", f"{path}shares/")):
        assert person.ask(method, address, {"open": True})[1]["code"] == "drew_on_private"
    link = person.post(f"{path}shares/", detailed=True, confirm_private=True)
    assert not tells(teammate.get(f"shares/{link['id']}/snapshot/"))
    assert person.get(f"conversations/{person.post(f'{path}fork/')['id']}/private-use/")["notice"]

    opening = {"open": True, "confirm_private": True}
    person.send(chat, script({"words": 4, "gate": "busy"}))
    assert person.ask("PATCH", path, opening)[1]["code"] == "busy"
    scripted.open_gate("busy")
    person.wait_idle(chat)
    person.do("PATCH", path, opening)
    for each in (chat, teammate.post(f"{path}fork/")["id"]):
        again = script({"calls": [call("reread"), call("recall")]}, "Done.")
        assert teammate.talk(each, again)["status"] == "completed"
        assert not tells([sent(scripted), teammate.state(each)])
        assert "Ghent" in sent(scripted)
    assert [rebuild(reply) for reply in replies[: len(traces)]] == traces


def test_what_only_a_subagent_drew_on_is_withheld_too(person, scripted, worker):
    add(person, "Allergic to SHELLFISH")
    chat = person.start()
    steps = iter([call("delegate", name="Scout", prompt="Look"), call("recall")])

    def respond(body):
        step = body["messages"][-1]["role"] == "user" and next(steps, None)
        return {"calls": [step]} if step else "Done."

    scripted.respond = respond
    person.talk(chat, "Go")
    wait_until(lambda: not Run.objects.filter(ended_at=None).exists())
    results = Entry.objects.filter(kind="tool", conversation__parent=chat).values_list("blocks")
    assert "SHELLFISH" in str(results.all())
    assert person.get(f"conversations/{chat}/private-use/")["notice"]
    person.do("PATCH", f"conversations/{chat}/", {"open": True, "confirm_private": True})
    assert "SHELLFISH" not in str(results.all())


def test_memories_go_with_their_member_their_project_or_the_purge_of_their_source(
    person, teammate, worker
):
    chat = person.start()
    calls = [call("remember", text=text) for text in ("Derived", "Derived", "Reworded")]
    person.talk(chat, script({"calls": calls}, "Done."))
    reworded = SavedMemory.objects.get(text="Reworded")
    person.do("PATCH", f"memories/{reworded.pk}/", {"text": "In my words"})
    project = person.post("projects/", workspace=person.workspace_id, name="P")["id"]
    add(person, "Of the project", project=project)
    add(teammate, "Theirs")
    add(teammate, "Ours", scope="workspace")

    person.post(f"conversations/{chat}/archive/")
    assert listed(person) == ["Ours", "Of the project", "In my words", "Derived"]
    person.post(f"conversations/{chat}/purge/")
    finish_purges()
    person.do("DELETE", f"projects/{project}/")
    person.do("DELETE", f"workspaces/{person.workspace_id}/members/{teammate.user.pk}/")
    assert listed(person) == ["Ours", "In my words"]
    assert SavedMemory.objects.count() == 3  # A removed project can be restored.
    assert not Cue.objects.filter(word="deriv").exists()


def test_a_save_keeps_what_it_does_not_mention_and_stays_on_its_own_shelf(person, teammate):
    first = add(person, "Answer in Dutch.", always=True, scope="workspace")
    assert add(teammate, "Answer in Dutch.", scope="workspace") == first
    stale = SavedMemory.objects.get()
    assert stale.always

    person.do("PATCH", f"memories/{first}/", {"scope": "personal"})
    late = {"text": "Late", "always": None, "by": teammate.user}
    with pytest.raises(RefusalError):
        actions.save_memory(shelf=workspace_shelf(stale.workspace_id), replacing=stale, **late)
    with pytest.raises(RefusalError):
        actions.forget_memory(memory=stale, by=teammate.user)

    # As in the teammate's turn, in a conversation that its creator has just made private.
    actions.save_memory(shelf=personal_shelf(stale.workspace_id, person.user.pk), **late)
    person.do("DELETE", f"workspaces/{person.workspace_id}/members/{teammate.user.pk}/")
    assert listed(person) == ["Late", "Answer in Dutch."]


def test_bad_memories_are_refused_with_the_cause(person, monkeypatch):
    monkeypatch.setattr(actions, "MOST", 2)
    monkeypatch.setattr(actions, "MOST_ALWAYS", 1)

    def refusal(**fields):
        body = {"workspace": person.workspace_id, "text": "New"} | fields
        return person.ask("POST", "memories/", body)[1]["message"]

    first = add(person, "One", always=True)
    assert "already always used" in refusal(always=True)
    add(person, "Two")
    assert "already 2 personal memories" in refusal()
    assert "1000 characters" in refusal(text="x" * 1001)
    assert "cannot be empty" in refusal(text=" ")
    assert "needs a `project`" in refusal(scope="project")
    assert person.do("PATCH", f"memories/{first}/", {"text": "Uno"})["always"]
