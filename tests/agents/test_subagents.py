"""The agent hands work to subagents, which are part of its turn."""

import time
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db.models import F, Sum
from django.utils import timezone

from conversations.models import Conversation, FolderClaim, Run, Task
from conversations.subagents.actions import patrol
from conversations.subagents.models import Subagent
from cubeplex.tidying.erasing import finish_purges
from providers.models import Model, Usage
from tests.factories import served_model
from tests.scripted import call
from tests.scripted import script as plain_script
from tests.services import find_process, wait_until
from tests.transfer.samples import bring, counts, export


def script(*steps):
    """The model plays a message's last script, so those within this one are disguised."""
    head, body = plain_script(*steps).split(" [", 1)
    return f"{head} [" + body.replace("SCRIPT", r"\u0053CRIPT")


def job(name, *steps, **more):
    return call("delegate", name=name, prompt=script(*steps), **more)


def direct(action, name="", **more):
    return {"calls": [call("subagent", action=action, name=name, **more)]}


def subagents(person, conversation):
    listed = person.get(f"conversations/{conversation}/subagents/")["results"]
    return {each["name"]: each for each in listed}


def timeline(person, conversation, name):
    number = subagents(person, conversation)[name]["number"]
    path = f"conversations/{conversation}/subagents/{number}/"
    return person.get(path)["conversation"]["entries"]


def results(person, conversation):
    calls = person.entries(conversation, "tool")
    return [each["blocks"][-1]["text"] for each in calls]


def last_told(scripted):
    return scripted.requests[-1].body["messages"][-1]["content"]


def test_subagents_run_in_parallel_and_count_as_the_turn(person, scripted, worker):
    worker.shut_down()
    worker.start(slots=2)
    Model.objects.update(input_price=1, cached_price=1, output_price=2)
    chat = person.start()
    nested = {"calls": [job("Deeper")]}
    jobs = [job("A", {"text": "From A", "gate": "a"}), job("B", nested, {"text": "B", "gate": "b"})]
    run = person.send(chat, script({"calls": jobs}, "Both done"))
    wait_until(lambda: {"a", "b"} <= set(scripted.held))  # So the parent has no slot.
    assert person.get(f"runs/{run}/")["status"] == "running"
    assert person.ask("POST", f"conversations/{chat}/fork/", {})[1]["code"] == "commands_running"
    scripted.open_gate("a")
    scripted.open_gate("b")
    done = person.wait(run)
    assert (done["text"], results(person, chat)) == ("Both done", ["From A", "B"])
    assert "no tool named “delegate”" in timeline(person, chat, "B")[2]["blocks"][1]["text"]

    spent = Usage.objects.aggregate(cost=Sum("cost"))["cost"]
    assert done["usage"]["cost"] == person.state(chat)["usage"]["cost"] == pytest.approx(spent)
    call_command("trace", run, stdout=(printed := StringIO()))
    rows = [line[:12].rstrip() for line in printed.getvalue().splitlines()]
    at = rows.index("tool-3")
    assert rows[at : at + 5] == ["tool-3", "subagent-3", "  queue-0", "  model-2", "tool-4"]

    child = Conversation.objects.exclude(parent=None).first().pk
    assert person.ask("POST", f"conversations/{child}/messages/", {"text": "Hi"})[0] == 404
    assert [row["id"] for row in person.get("conversations/")["results"]] == [chat]


def test_the_agent_steers_stops_and_later_continues_a_subagent(person, scripted, worker):
    chat = person.start()
    jobs = [
        job("A", {"text": "First try", "gate": "a"}, background=True),
        job("B", {"fail": "hang"}, background=True),
    ]
    steer = direct("steer", "A", message=script("Steered reply")) | {"gate": "parent"}
    run = person.send(chat, script({"calls": jobs}, steer, direct("stop", "B"), "Waiting", "Over"))
    wait_until(lambda: {"a", "parent"} <= set(scripted.held) and len(scripted.requests) == 4)
    scripted.open_gate("parent")
    wait_until(lambda: Run.objects.filter(pk=run, steps=4, parked=True).exists())
    assert "stopped by the main agent" in results(person, chat)[-1]
    scripted.open_gate("a")
    assert person.wait(run)["text"] == "Over"
    assert "Steered reply" in last_told(scripted)
    assert [each["news"] for each in person.entries(chat, "report")] == ["completed"]
    first = person.entries(chat, "outcome")[0]["number"]

    again = script(direct("continue", "A", message="/clear"), direct("steer", "B", message="No"))
    person.talk(chat, again)
    assert results(person, chat)[-2:] == [
        "ok",
        "“B” is no longer working. Continue it instead.",
    ]
    said = [e for e in timeline(person, chat, "A") if e["kind"] == "message"]
    assert [(e["author"]["name"], e["steered"]) for e in said] == [
        ("Main agent", steered) for steered in (False, True, False)
    ]
    statuses = {name: each["status"] for name, each in subagents(person, chat).items()}
    assert statuses == {"A": "completed", "B": "stopped"}

    fork = person.post(f"conversations/{chat}/fork/", entry=first)["id"]
    assert timeline(person, fork, "A")[-2]["text"] == "Steered reply"
    person.talk(fork, script(direct("continue", "B", message=script("In the fork"))))
    assert results(person, fork)[-1] == "In the fork"
    assert subagents(person, chat)["B"]["status"] == "stopped"


def test_approvals_surface_in_the_main_conversation_whose_mode_rules(person, worker):
    chat = person.start()
    writes = [{"calls": [call("write", path=path, content="x")]} for path in ("a", "b")]
    run = person.talk(chat, script({"calls": [job("A", *writes, "Done")]}))
    (card,) = run["cards"]
    assert (run["status"], card["subagent"]["name"], card["target"]) == ("waiting", "A", "a")
    assert person.state(chat)["run"]["cards"] == [card]
    person.answer(card)
    (card,) = person.wait(run["id"])["cards"]
    person.do("PATCH", f"conversations/{chat}/", {"permissions": "read_only"})
    person.answer(card)
    assert person.wait(run["id"])["status"] == "completed"
    assert person.entries(chat, "outcome")[0]["changes"]["paths"] == ["a"]


def test_what_subagents_make_side_by_side_belongs_to_the_turn(person, worker):
    project = person.post("projects/", workspace=person.workspace_id, name="P")["id"]
    chat = person.start(permissions="auto", project=project)
    meet = "echo {0} > {0}; until [ -e {1} ]; do sleep 0.02; done"
    a = [call("bash", command=meet.format("a", "b")), call("present", path="a")]
    b = [call("bash", command=meet.format("b", "a")), call("bash", command="true", background=True)]
    jobs = [call("write", path="c", content="c"), job("A", {"calls": a}), job("B", {"calls": b})]
    assert person.talk(chat, script({"calls": jobs}))["status"] == "completed"
    wait_until(lambda: person.entries(chat, "task"))
    person.wait_idle(chat)
    outcome = person.entries(chat, "outcome")[0]
    assert outcome["changes"]["paths"] == ["a", "b", "c"]
    turn = f"conversations/{chat}/turns/{outcome['number']}/"
    assert [each["path"] for each in person.get(f"{turn}diff/")["artifacts"]] == ["a"]
    assert person.get("artifacts/")["results"][0]["conversation"] == chat
    assert person.get(f"conversations/{chat}/tasks/")["results"][0]["status"] == "succeeded"
    assert not FolderClaim.objects.exists()
    person.post(f"{turn}undo/")
    assert person.get(f"conversations/{chat}/files/")["files"] == []

    assert "# Subagent: B" in export(person, chat, "markdown").content.decode()
    exported = export(person, chat)
    assert [each["name"] for each in exported.json()["subagents"]] == ["A", "B"]
    assert counts(bring(person, exported.content)) == ("completed", 1, 0, 0)
    person.do("PATCH", f"conversations/{chat}/", {"project": None})
    person.talk(chat, script(direct("continue", "A", message=script({"calls": b[1:]}))))
    assert str(Task.objects.latest("number").sandbox_key) == chat
    person.post(f"conversations/{chat}/archive/")
    person.post(f"conversations/{chat}/purge/")
    wait_until(lambda: finish_purges() or not Run.objects.exists())
    assert Conversation.objects.count() == 1  # The import.


@pytest.mark.parametrize("ending", ["stopped", "failed"])
def test_a_turn_ends_only_after_its_subagents(person, scripted, worker, ending):
    chat, sleep = person.start(permissions="auto"), f"sleep 600.{time.time_ns()}"
    working = job("A", {"calls": [call("bash", command=f"touch a; {sleep}")]}, background=True)
    jobs = [working, job("B", {"fail": "hang"}, background=ending == "failed")]
    run = person.send(chat, script({"calls": jobs}, {"words": 4, "gate": "half", "stop": "length"}))
    wait_until(lambda: find_process(sleep))
    if ending == "stopped":
        person.post(f"conversations/{chat}/archive/")
    scripted.open_gate("half")
    assert person.wait(run)["status"] == ending
    assert {each["status"] for each in subagents(person, chat).values()} == {"stopped"}
    assert person.entries(chat, "outcome")[0]["changes"]["paths"] == ["a"]
    assert person.entries(chat, "tool")[1]["status"] == ("done" if ending == "failed" else ending)
    wait_until(lambda: not find_process(sleep))


def test_the_agent_hears_of_a_person_of_silence_and_of_the_time_limit(person, scripted, worker):
    chat = person.start()
    run = person.send(chat, script({"calls": [job("A", {"fail": "hang"})]}))

    def parked(steps):
        wait_until(lambda: Run.objects.filter(pk=run, steps=steps, parked=True).exists())

    wait_until(lambda: len(scripted.requests) == 2)
    person.send(chat, script(direct("wait"), "I will wait", "It ran out"), steer=True)
    parked(2)
    assert "is still working" in results(person, chat)[0]

    Subagent.objects.update(acted_at=F("acted_at") - timedelta(minutes=26))
    patrol()
    parked(3)
    assert "quiet for 26 minutes. Its last act: Asked its model" in last_told(scripted)
    assert subagents(person, chat)["A"]["quiet"]

    Subagent.objects.update(deadline=timezone.now())
    patrol()
    assert person.wait(run)["text"] == "It ran out"
    assert "stopped at its limit of 3 hours. It can be continued" in last_told(scripted)


def test_a_subagent_runs_on_the_model_asked_for_or_the_agent_is_told_why(person, scripted, worker):
    other = served_model(scripted, "other")
    person.user.site_admin = True
    person.user.save()
    person.do("PATCH", f"site/models/{other.pk}/", {"levels": ["hard", "hard"]})
    theirs = other.routes.get().provider.name
    chat = person.start()
    jobs = [
        job("Own"),
        job("Own", level="hard", effort="max"),
        job("Named", model="other"),
        job("Review", avoid_provider="own"),
        job("No", model="nothing"),
        job("No", level="easy"),
        job("No", level="hard", avoid_provider=theirs),
    ]
    person.talk(chat, script({"calls": jobs}), effort="low")
    assert {name: (e["model"], e["effort"]) for name, e in subagents(person, chat).items()} == {
        "Own": ("scripted", "low"),
        "Own 2": ("other", "max"),
        "Named": ("other", "low"),
        "Review": ("other", "low"),
    }
    _, renamed, _, _, unknown, unmapped, avoided = results(person, chat)
    assert "“Own 2”" in renamed
    assert "There are: scripted, other" in unknown
    assert "no available model to the level “easy”" in unmapped
    assert "Only the provider to avoid serves other" in avoided
