"""Pins, unread marks and bookmarks: personal, live, and only on what their owner may see."""

from django.utils import timezone

from conversations.changes import changing
from conversations.models import Conversation
from tests.factories import ConversationFactory
from workspaces.models import Project


def marks(person):
    found = person.get(f"marks/?workspace={person.workspace_id}")["results"]
    return {(mark["kind"], mark["id"], mark["turn"]) for mark in found}


def listed(person, query):
    return [row["id"] for row in person.get(f"conversations/?{query}")["results"]]


def add_turn(conversation, *replies):
    """Return the number of the outcome."""
    with changing(conversation) as change:
        change.add("message", blocks=[{"type": "text", "text": "Question"}])
        for text in replies:
            change.add("reply", blocks=[{"type": "text", "text": text}])
        return change.add("outcome", status="completed").number


def test_marks_are_personal_and_follow_what_can_be_seen(person, teammate, outsider):
    conversation = person.start(open=True)
    project = person.post("projects/", workspace=person.workspace_id, name="Ours", open=True)["id"]
    turn, base = add_turn(conversation, "Answer"), f"conversations/{conversation}"
    paths = [f"{base}/pin/", f"{base}/unread/", f"{base}/turns/{turn}/bookmark/"]
    paths.append(f"projects/{project}/pin/")
    for path in paths * 2:
        assert [each.ask("PUT", path)[0] for each in (teammate, outsider)] == [204, 404]
        person.do("DELETE", path)
    pin = {("project_pin", project, None)}
    everything = {("pin", conversation, None), ("unread", conversation, None)} | pin
    everything.add(("bookmark", conversation, turn))
    assert (marks(teammate), marks(person)) == (everything, set())
    assert listed(person, "pinned=true") == person.get("bookmarks/")["results"] == []

    for hidden in ({"open": False}, {"deleted_at": timezone.now()}):
        Conversation.objects.update(**hidden)
        assert marks(teammate) == pin
        assert listed(teammate, "pinned=true") == teammate.get("bookmarks/")["results"] == []
        assert {teammate.ask("PUT", path)[0] for path in paths[:3]} == {404}
        Conversation.objects.update(open=True, deleted_at=None)
        assert marks(teammate) == everything
    Project.objects.update(open=False)
    assert marks(teammate) == everything - pin
    Project.objects.update(open=True)

    for path in paths:
        teammate.do("DELETE", path)
    assert marks(teammate) == set()
    assert person.ask("GET", "marks/")[1]["fields"].keys() == {"workspace"}


def test_a_pin_is_listed_however_old_it_is(person, django_assert_num_queries):
    oldest = person.start()
    person.do("PUT", f"conversations/{oldest}/pin/")
    ConversationFactory.create_batch(51, creator=person.user, workspace=person.workspace)

    assert oldest not in listed(person, "")
    with django_assert_num_queries(2):
        assert listed(person, "pinned=true") == [oldest]
    with django_assert_num_queries(5):
        marks(person)


def test_a_turns_end_is_unread_for_its_starter_in_all_their_tabs(person, teammate, worker, web):
    conversation = person.start(open=True)
    mine, theirs = web.socket(person), web.socket(teammate)
    mine.event("ping"), theirs.event("ping")
    teammate.talk(conversation, "Hello")

    event = {"type": "mark", "kind": "unseen", "id": conversation, "turn": None, "on": True}
    assert theirs.event("mark") == event
    assert (listed(teammate, "unread=true"), listed(person, "unread=true")) == ([conversation], [])
    teammate.do("DELETE", f"conversations/{conversation}/unread/")
    assert event | {"on": False} in [theirs.event("mark"), theirs.event("mark")]
    teammate.talk(conversation, "/clear")
    assert listed(teammate, "unread=false") == [conversation]

    person.do("PUT", f"conversations/{conversation}/pin/")
    assert mine.event("mark") == event | {"kind": "pin"}


def test_a_bookmark_leads_to_its_turns_last_reply(person, django_assert_num_queries):
    conversation = person.start(title="Plans")
    turns = [add_turn(conversation, *each) for each in (["Wait.", "Done.", ""], ["x" * 900], [""])]
    answers = [
        person.ask("PUT", f"conversations/{conversation}/turns/{number}/bookmark/")
        for number in [*turns, 1]
    ]
    assert [status for status, _ in answers] == [204, 204, 409, 404]

    with django_assert_num_queries(2):
        rows = person.get(f"bookmarks/?workspace={person.workspace_id}")["results"]
    assert [(row["title"], row["turn"], row["entry"], row["excerpt"]) for row in rows] == [
        ("Plans", 8, 7, "x" * 500),
        ("Plans", 5, 3, "Done."),
    ]


def test_the_sidebar_comes_in_one_call(person, teammate, model, django_assert_num_queries):
    project = person.post("projects/", workspace=person.workspace_id, name="Ours")["id"]
    pinned, working, archived = person.start(project=project), person.start(), person.start()
    for each in (pinned, archived):
        person.do("PUT", f"conversations/{each}/pin/")
    Conversation.objects.filter(pk=archived).update(archived_at=timezone.now())
    person.send(working, "Hello")
    teammate.send(teammate.start(), "Private")
    ConversationFactory.create_batch(50, creator=person.user, workspace=person.workspace)
    path = f"sidebar/?workspace={person.workspace_id}"

    with django_assert_num_queries(7):
        sidebar = person.get(path)
    assert [row["id"] for row in sidebar["results"]] == listed(person, "")
    assert [row["id"] for row in sidebar["on_top"]] == [working, pinned]
    assert {(each["kind"], each["id"], None) for each in sidebar["marks"]} == marks(person)
    assert listed(person, sidebar["next"].partition("conversations/?")[2]) == [working, pinned]
    within = person.get(f"{path}&project={project}")
    assert [row["id"] for row in within["results"] + within["on_top"]] == [pinned, pinned]
