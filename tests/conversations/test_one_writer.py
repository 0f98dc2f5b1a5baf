"""Conversations that change one project's folder take turns."""

import pytest

from conversations import folder
from conversations.models import Conversation, FolderClaim, Run
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import Project

pytestmark = pytest.mark.usefixtures("worker")


@pytest.fixture
def project(person):
    return Project.objects.create(
        workspace=person.workspace, creator=person.user, name="Shared", open=True
    )


def start(who, project, **fields):
    conversation = who.start(**{"permissions": "auto"} | fields)
    Conversation.objects.filter(pk=conversation).update(project=project)
    return conversation


def append(word):
    return {"calls": [call("bash", command=f"echo {word} >> order.txt")]}


def use(who, conversation):
    run = who.state(conversation)["run"]
    return (run and run["folder"]) or {}


def hold(who, project, then=None):
    """Start a turn that keeps the folder until the gate opens."""
    conversation = start(who, project, title="A private matter")
    steps = append("first"), {"words": 4, "gate": "writer", **(then or {})}
    run = who.send(conversation, script(*steps))
    wait_until(lambda: len(who.entries(conversation, "reply")) == 2)
    return conversation, run


def join(who, project, word, ahead=1):
    conversation = start(who, project)
    run = who.send(conversation, script(append(word), "Done"))
    wait_until(lambda: use(who, conversation).get("ahead") == ahead)
    return conversation, run


def order(who, project):
    conversation = start(who, project)
    who.talk(conversation, script({"calls": [call("read", path="order.txt")]}))
    result = who.entries(conversation, "tool")[0]["blocks"][-1]["text"]
    return [word for word in result.split() if word.isalpha()]


def test_writers_take_turns_and_say_so_while_a_reader_goes_ahead(
    person, teammate, project, scripted
):
    first, _ = hold(person, project)
    second, waiting = join(teammate, project, "second")
    _, last = join(person, project, "third", ahead=2)

    assert use(teammate, second)["writer"] == {"conversation": first, "person": person.user.name}
    assert "A private matter" not in str(teammate.state(second))
    wait_until(lambda: use(person, first)["behind"] == 2)
    assert use(person, first)["held"]
    assert Run.objects.get(pk=waiting).lease_until is None
    assert folder.is_being_written(project.pk)
    assert order(teammate, project) == ["first"]

    scripted.open_gate("writer")
    assert person.wait(last)["status"] == "completed"
    assert order(person, project) == ["first", "second", "third"]
    assert not FolderClaim.objects.exists()


def test_waiting_for_the_folder_is_not_waiting_for_a_person(person, project, scripted):
    hold(person, project)
    conversation, run = join(person, project, "second")
    person.send(conversation, "Mind the date", steer=True)
    person.send(conversation, "And later this")
    state = person.state(conversation)
    assert (state["run_status"], state["held"]) == ("queued", None)
    assert [row["status"] for row in state["queue"]] == ["steering", "waiting"]

    scripted.open_gate("writer")
    assert person.wait(run)["text"] == "Done"
    assert [e["run"] for e in person.entries(conversation) if e["steered"]] == [run]


def test_a_run_that_is_stopped_in_line_leaves_it(person, project):
    first, _ = hold(person, project)
    _, run = join(person, project, "second")
    third, _ = join(person, project, "third", ahead=2)
    assert person.post(f"runs/{run}/stop/")["status"] == "stopped"
    assert (use(person, third)["ahead"], use(person, first)["behind"]) == (1, 1)


@pytest.mark.parametrize("ending", ["stop", "question", "failure", "lost wake"])
def test_the_folder_is_passed_on_however_the_writer_leaves(person, project, scripted, ending):
    then = {
        "question": {"calls": [call("ask", questions=[{"question": "Sure?"}])]},
        "failure": {"stop": "length"},
    }
    _, writer = hold(person, project, then.get(ending))
    _, run = join(person, project, "second")
    if ending == "stop":
        person.post(f"runs/{writer}/stop/")
    elif ending == "lost wake":
        FolderClaim.objects.filter(run=writer).delete()
    else:
        scripted.open_gate("writer")
    assert person.wait(run)["status"] == "completed"


def test_the_line_outlives_a_killed_worker(person, project, scripted, worker):
    first, _ = hold(person, project)
    second, run = join(person, project, "second")
    worker.crash()
    worker.start()
    wait_until(lambda: len(person.state(first)["entries"]) == 5)
    assert use(person, second)["ahead"] == 1
    scripted.open_gate("writer")
    person.wait(run)
    assert order(person, project) == ["first", "second"]


def test_turns_that_start_together_never_interleave(person, project):
    words = ["a", "b", "c", "d", "e", "f"]
    turns = [(start(person, project), script(append(word), append(word))) for word in words]
    runs = [person.send(*turn) for turn in turns]
    assert {person.wait(run)["status"] for run in runs} == {"completed"}
    written = order(person, project)
    assert written[::2] == written[1::2]
    assert sorted(written[::2]) == words
