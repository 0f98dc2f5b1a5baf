"""Statuses, assignees and the board that lists them."""

from datetime import timedelta

from django.utils import timezone

from conversations.background.reports import recount
from conversations.changes import changing
from conversations.models import Conversation
from conversations.runs import start_next
from conversations.statuses import ConversationStatus
from cubeplex.removal import remove_member
from tests.factories import ConversationFactory
from tests.scripted import call, script
from tests.services import wait_until


def edit(person, conversation, **fields):
    """Return the conversation, or the refusal."""
    return person.ask("PATCH", f"conversations/{conversation}/", fields)[1]


def board(person, query=""):
    columns = person.get(f"board/?workspace={person.workspace_id}&{query}")["columns"]
    return {c["status"]: [row["id"] for row in c["results"]] for c in columns if c["count"]}


def test_a_move_that_empties_up_next_asks_first(person, teammate, model):
    for status, loss in (
        ("backlog", "Backlog deletes 1 message from Up next."),
        ("completed", "Completed deletes 1 message from Up next."),
        ("archived", "Archived stops its work and deletes 1 message from Up next."),
    ):
        task = person.start(open=True, backlog=True)
        assert person.state(task)["status"] == "backlog"
        person.send(task, "Now")
        person.send(task, "Later")
        refusal = edit(person, task, status=status, title="Lost")
        assert (refusal["code"], refusal["message"]) == ("unconfirmed_loss", f"Moving it to {loss}")
        kept = person.state(task)
        assert (kept["status"], kept["title"], len(kept["queue"])) == ("active", "A test", 1)
        moved = edit(person, task, status=status, title="Kept", confirm_loss=True)
        assert (moved["status"], moved["title"], moved["queue"]) == (status, "Kept", [])
        assert moved["archived"] == (moved["run"] is None) == (status == "archived")

    assert edit(teammate, task, status="active")["code"] == "not_yours"
    assert edit(person, task, status="completed", title="Back")["archived"] is False
    assert edit(teammate, task, status="archived")["code"] == "not_yours"
    person.post(f"conversations/{task}/archive/")
    assert person.post(f"conversations/{task}/restore/")["status"] == "completed"


def test_under_review_pauses_up_next_and_completed_takes_nothing(person, worker, scripted):
    task = person.start()
    run = person.send(task, script({"words": 8, "gate": "half"}))
    person.send(task, "Later")
    edit(person, task, status="under_review")
    scripted.open_gate("half")
    person.wait_idle(task)
    held = {"code": "review", "message": "Paused because the task moved to Under review"}
    assert (person.state(task)["held"], person.queue(task)) == (held, ["Later"])
    person.send(task, "Now")
    wait_until(lambda: person.said(task)[1:] == ["Now", "Later"])
    person.wait_idle(task)
    last = person.state(task)
    assert last["status"] == "under_review"

    assert edit(person, task, status="completed")["editable"] is None
    for path, body in (
        (f"conversations/{task}/messages/", {"text": "More"}),
        (f"conversations/{task}/rerun/", {"text": "Again", "entry": last["editable"]}),
        (f"runs/{run}/retry/", {}),
    ):
        status, refusal = person.ask("POST", path, body)
        assert (status, refusal["code"]) == (409, "completed")
    assert person.post(f"conversations/{task}/fork/")["status"] == "active"
    edit(person, task, status="active")
    assert person.talk(task, "More")["status"] == "completed"


def test_a_background_task_starts_no_turn_in_a_resting_conversation(person):
    for status, wakes in (("active", True), ("backlog", False), ("completed", False)):
        task = ConversationFactory(creator=person.user, workspace=person.workspace, status=status)
        ended = {"status": "succeeded", "ended_at": timezone.now(), "sandbox_key": task.pk}
        task.task_set.create(number=1, starter=person.user, seconds=1, **ended)
        with changing(task.pk) as change:
            recount(change)
            start_next(change)
        assert (bool(change.run), len(person.entries(task.pk, "task"))) == (wakes, 1)


def test_the_assignee_can_always_see_it(person, teammate, outsider):
    mine, theirs = str(person.user.pk), str(teammate.user.pk)
    task = person.start()
    assert person.state(task)["assignee"] == mine
    assert edit(person, task, assignee=theirs)["code"] == "assignee_cannot_see"
    assert edit(person, task, open=True, assignee=str(outsider.user.pk))["code"] == "not_a_member"
    assert edit(person, task, open=True, assignee=theirs)["assignee"] == theirs
    assert edit(person, task, open=False)["assignee"] == mine

    given, left = person.start(open=True, assignee=theirs), teammate.start(open=True)
    seq = person.state(given)["seq"]
    remove_member(member=teammate.member, by=person.user)
    assert (person.state(given)["assignee"], person.state(left)["assignee"]) == (mine, None)
    assert person.state(given)["seq"] > seq


def test_it_is_the_turn_of_the_assignee_alone(person, teammate, worker):
    project = person.post("projects/", workspace=person.workspace_id, name="Mine")["id"]
    asking = person.start(open=True, assignee=str(teammate.user.pk))
    private = person.start(project=project, backlog=True)
    person.talk(asking, script({"calls": [call("bash", command="true")]}))
    assert board(teammate) == board(teammate, "your_turn=true") == {"active": [asking]}
    assert board(person, "your_turn=true") == {}
    assert teammate.get("conversations/?your_turn=true")["results"][0]["id"] == asking
    for query in (f"assignee={person.user.pk}", f"project={project}"):
        assert board(person, query) == {"backlog": [private]}


def test_columns_are_counted_and_paged_in_a_few_queries(person, django_assert_num_queries):
    now, place = timezone.now(), {"creator": person.user, "workspace": person.workspace}
    made = Conversation.objects.bulk_create(
        ConversationFactory.build(active_at=now - timedelta(minutes=n), archived_at=at, **place)
        for at in (None, now)
        for n in range(80)
    )
    with django_assert_num_queries(7):
        columns = person.get(f"board/?workspace={person.workspace_id}")["columns"]
    assert [column["status"] for column in columns] == ConversationStatus.values
    assert [column["count"] for column in columns] == [0, 80, 0, 0, 80]
    listed = []
    for page in columns:
        listed += page["results"]
        while page["next"]:
            page = person.get(page["next"].partition("/api/v1/")[2])
            listed += page["results"]
    assert [row["id"] for row in listed] == [str(each.pk) for each in made]
