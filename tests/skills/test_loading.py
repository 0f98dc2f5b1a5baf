"""The agent is told of skills, loads them, and gets those that a message picks."""

import json

import pytest

from agents.skills.listing import listed
from tests.artifacts.test_attachments import output, refusal, told
from tests.scripted import call, script
from tests.skills.samples import address, skill_md, upload, zipped
from workspaces.revisions import revise
from workspaces.skills.models import Skill

RUN = "~/.skills/greet/scripts/go.sh"


def add_greet(person, says="hello"):
    files = {"SKILL.md": skill_md(), "scripts/go.sh": f"echo {says}", "long.md": "a" * 40_000 + "z"}
    assert upload(person, zipped(files), replace=True)[0] == 201


def results(person, chat, *calls):
    person.talk(chat, script({"calls": list(calls)}, "Done."))
    return [entry["blocks"][1]["text"] for entry in person.entries(chat, "tool")[-len(calls) :]]


def test_a_loaded_skill_runs_outside_the_folder_and_follows_its_changes(person, worker):
    add_greet(person)
    chat, load = person.start(permissions="auto"), call("skill", name="greet")
    loaded, _, ran = results(person, chat, load, load, call("bash", command=f"{RUN}; ls -A"))
    assert "Say hello twice." in loaded and "Its files: long.md, scripts/go.sh" in loaded
    assert (ran, person.entries(chat, "outcome")[0]["changes"]) == ("hello", None)

    add_greet(person, "again")
    assert results(person, chat, load, call("bash", command=RUN))[1] == "again"


def test_read_only_mode_reads_a_skill_without_a_sandbox(person, worker, scripted, monkeypatch):
    monkeypatch.delattr("sandboxes.client.Sandbox.wake")
    add_greet(person)
    person.do("PATCH", address(person, "small-site/"), {"enabled": False})
    loaded, start, rest, missing, off = results(
        person,
        person.start(permissions="read_only"),
        call("skill", name="greet"),
        call("skill", name="greet", file="./long.md"),
        call("skill", name="greet", file="long.md", offset=39_999),
        call("skill", name="greet", file="../other"),
        call("skill", name="small-site"),
    )
    assert "cannot run its scripts" in loaded and "Say hello twice." in loaded
    assert ("offset=" in start, rest, missing) == (True, "az", "greet has no file ../other.")
    assert off.startswith("There is no skill named small-site.")
    system = scripted.turn_requests[0].body["messages"][0]["content"]
    assert "- greet: Greets people." in system and "data-analysis" not in system


def test_a_hundred_skills_keep_the_prompt_small_and_stable(person, worker, scripted):
    chat = person.start()
    person.talk(chat, "Bare")
    skills = Skill.objects.bulk_create(
        Skill(workspace=person.workspace, name=f"skill-{n}", description=f"{'word ' * 150}rare{n}x")
        for n in range(100)
    )
    revise(person.workspace.pk)
    (found,) = results(person, chat, call("skill", query="rare42x"))
    person.talk(chat, "Again")
    bare, *full = (
        json.dumps([r.body["tools"], r.body["messages"][0]]) for r in scripted.turn_requests
    )
    assert len(set(full)) == 1 and len(full[0]) - len(bare) < 9000
    assert all(f"- {skill.name}: word" in full[0] for skill in skills)
    assert found.startswith("These match:\n- skill-42:") and found.endswith("rare42x")
    assert listed(skills, 30) == "skill-0, skill-1, skill-2, and 97 more"


@pytest.mark.usefixtures("worker")
def test_a_picked_skill_and_the_page_stay_with_their_message(person, scripted):
    add_greet(person)
    chat, picks = person.start(permissions="auto"), {"skills": ["greet"], "page": "http://a/<b>"}
    assert refusal(person, chat, skills=["nothing"]) == "unknown_skill"
    assert refusal(person, chat, text="/compact", skills=["greet"]) == "command_with_skills"
    assert refusal(person, chat, skills=list("abcdef")) == "too_many_skills"

    person.send(chat, script({"words": 4, "gate": "half"}))
    person.send(chat, "", **picks)
    state = person.do("PATCH", person.row(chat, "Use greet."), {"text": "Edited"})
    assert state["queue"][0]["skills"] == ["greet"]
    scripted.open_gate("half")
    person.wait_idle(chat)
    editable = person.state(chat)["editable"]
    person.wait(person.post(f"conversations/{chat}/rerun/", entry=editable, text="Again")["run"])
    assert [entry["skills"] for entry in person.entries(chat, "message")] == [[], ["greet"]]
    assert told(scripted).count("Say hello twice.") == 1
    assert "with http://a/%3Cb%3E open in Preview</note>" in told(scripted)

    fork = person.post(f"conversations/{chat}/fork/")["id"]
    assert output(person, fork, RUN) == "hello"
    assert "Say hello twice." in told(scripted)
