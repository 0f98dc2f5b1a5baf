"""Editing the last message, forks and side conversations."""

import pytest
from django.http import Http404

from conversations.models import Conversation, Entry
from cubeplex.forks import fork_conversation
from sandboxes.instances import Instance
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import Project

pytestmark = pytest.mark.usefixtures("worker")


def rerun(person, conversation, entry, text="Edited"):
    return person.ask(
        "POST", f"conversations/{conversation}/rerun/", {"entry": entry, "text": text}
    )


def bash(person, conversation, command):
    person.talk(conversation, script({"calls": [call("bash", command=command)]}))
    return person.entries(conversation, "tool")[-1]["blocks"][1]["text"]


def test_the_old_answer_leaves_the_models_view_and_stays_readable(person, scripted):
    conversation = person.start()
    person.talk(conversation, "Kept")
    person.talk(conversation, script("Old answer"))
    person.talk(conversation, "/compact")
    person.wait(rerun(person, conversation, person.state(conversation)["editable"])[1]["run"])
    assert person.said(conversation) == ["Kept", "Edited"]
    sent = str(scripted.turn_requests[-1].body["messages"])
    assert ("Kept" in sent, "Old answer" in sent, "<summary>" in sent) == (True, False, False)
    state = person.state(conversation)
    earlier = [e["text"] for e in state["entries"] if e["replaced_by"] == state["editable"]]
    assert "Old answer" in earlier


def test_only_your_own_last_message_can_be_rerun_and_only_when_idle(person, teammate, scripted):
    conversation = person.start(open=True)
    person.talk(conversation, "First")
    run = teammate.send(conversation, script({"words": 4, "gate": "reply"}))
    assert rerun(teammate, conversation, 4)[1]["code"] == "busy"
    scripted.open_gate("reply")
    person.wait(run)
    assert rerun(person, conversation, 1)[1]["code"] == "not_last"
    assert rerun(person, conversation, 4)[1]["code"] == "not_yours"
    assert rerun(teammate, conversation, 4, " ")[1]["code"] == "empty_message"
    person.talk(conversation, "/clear")
    assert rerun(teammate, conversation, 4)[1]["code"] == "not_last"
    assert not Entry.objects.filter(superseded=True).exists()


def test_a_fork_has_the_history_up_to_a_turn_and_is_independent(person, teammate, scripted):
    source = person.start(permissions="auto", open=True)
    bash(person, source, "echo one > file; ln -s /etc/shadow link")
    turn = person.entries(source, "outcome")[0]
    person.talk(source, "Not copied")
    fork = teammate.post(f"conversations/{source}/fork/", entry=turn["number"])
    assert [e["text"] for e in fork["entries"]] == [e["text"] for e in person.entries(source)[:5]]
    assert fork["memory"]["tokens"] == turn["usage"]["input"] + turn["usage"]["output"]
    assert person.ask("GET", f"conversations/{fork['id']}/")[0] == 404
    assert (
        bash(teammate, fork["id"], "cat file; readlink link; echo two > file") == "one\n/etc/shadow"
    )
    assert "Not copied" not in str(scripted.turn_requests[-1].body)
    assert bash(person, source, "cat file") == "one"
    assert person.ask("POST", f"conversations/{source}/fork/", {"entry": 1})[0] == 400


def test_a_fork_cannot_enter_a_project_that_has_just_become_personal(person, teammate):
    project = Project.objects.create(workspace=person.workspace, creator=person.user, open=True)
    source = Conversation.objects.get(pk=person.start(project=str(project.pk), open=True))
    person.do("PATCH", f"conversations/{source.pk}/", {"open": False})
    person.do("PATCH", f"projects/{project.pk}/", {"open": False})
    with pytest.raises(Http404):
        fork_conversation(source=source, user=teammate.user)
    assert Conversation.objects.count() == 1


def test_a_copy_that_its_host_did_not_finish_is_finished_on_first_use(person):
    source, target = person.start(permissions="auto"), person.start(permissions="auto")
    bash(person, source, "echo one > file; touch locked; chmod 0 locked")
    instance = Instance(target)
    instance.make_folders(instance.folder / "workspace", instance.folder / "home")
    (instance.folder / "copy-from").write_text(source)
    copied, complaint = bash(person, target, "cat file NOT-COPIED.txt").splitlines()
    assert (copied, "locked" in complaint) == ("one", True)


def test_a_fork_waits_for_a_running_command_and_the_row_is_kept(person):
    source = person.start(permissions="auto")
    run = person.send(source, script({"calls": [call("bash", command="sleep 600")]}))
    wait_until(lambda: Entry.objects.filter(status="running").exists())
    person.send(source, "Aside")
    for path in (f"conversations/{source}/fork/", person.row(source, "Aside") + "aside/"):
        assert person.ask("POST", path, {})[1]["code"] == "commands_running"
    assert (Conversation.objects.count(), person.queue(source)) == (1, ["Aside"])
    person.post(f"runs/{run}/stop/")
    person.wait(run)
    person.post(f"conversations/{source}/fork/")


def test_a_side_conversation_starts_with_the_row_and_the_finished_turns(person, scripted):
    source = person.start()
    person.talk(source, "Finished")
    person.send(source, script({"words": 4, "gate": "reply"}))
    person.send(source, "By the way")
    side = person.post(person.row(source, "By the way") + "aside/")
    assert (
        person.wait(side["run"]["id"] if side["run"] else side["entries"][-1]["run"])["text"]
        == "ok"
    )
    assert (person.said(side["id"]), person.queue(source)) == (["Finished", "By the way"], [])


def test_a_command_cannot_start_a_side_conversation(person, scripted):
    source = person.start()
    person.send(source, script({"words": 4, "gate": "reply"}))
    person.send(source, "/compact")
    assert person.ask("POST", person.row(source, "/compact") + "aside/")[0] == 400
    assert person.queue(source) == ["/compact"]
