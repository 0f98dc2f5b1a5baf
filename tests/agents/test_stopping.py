"""Stop ends one run quickly, keeps what it had, and leaves the conversation usable."""

import time

import pytest

from tests.scripted import call, script, words
from tests.services import find_process, wait_until

pytestmark = [pytest.mark.timed, pytest.mark.usefixtures("worker")]


def stop(person, run):
    began = time.monotonic()
    person.post(f"runs/{run}/stop/")
    assert person.wait(run)["status"] == "stopped"
    assert time.monotonic() - began < 1


def test_the_text_so_far_stays_and_the_provider_is_hung_up_on(person, scripted, web):
    conversation = person.start()
    socket = web.follow(person, conversation)
    run = person.send(conversation, script({"words": 10, "gate": "never"}))
    socket.event("delta")
    stop(person, run)
    _, reply, outcome = person.entries(conversation)
    assert reply["text"].startswith("w0")
    assert words(10).startswith(reply["text"])
    assert (outcome["error"], outcome["usage"]["output"] > 0) == (None, True)
    wait_until(lambda: scripted.requests[0].client_closed)
    assert person.talk(conversation, "Go on")["status"] == "completed"
    assert reply["text"] in str(scripted.requests[1].body)


def test_stop_while_the_provider_hangs(person, scripted):
    conversation = person.start()
    run = person.send(conversation, script({"fail": "hang"}))
    wait_until(lambda: scripted.requests)
    stop(person, run)
    wait_until(lambda: scripted.requests[0].client_closed)
    assert person.talk(conversation, "Hello?")["status"] == "completed"


def test_stop_while_a_retry_sleeps(person, scripted):
    conversation = person.start()
    run = person.send(conversation, script({"fail": 429, "retry_after": 60}))
    wait_until(lambda: person.state(conversation)["run"]["retry"])
    stop(person, run)
    assert len(scripted.requests) == 1


@pytest.mark.parametrize("worker_died", [False, True])
def test_stop_kills_a_command_and_skips_the_rest_of_its_batch(person, worker, worker_died):
    conversation, sleep = person.start(permissions="auto"), f"sleep 600.{time.time_ns()}"
    calls = [call("bash", command=f"echo begun; {sleep}"), call("bash", command="echo second")]
    run = person.send(conversation, script({"calls": calls}))
    wait_until(lambda: find_process(sleep))
    if worker_died:
        worker.crash()
        assert person.post(f"runs/{run}/stop/")["status"] == "stopping"
        worker.start()
    stop(person, run)
    assert not find_process(sleep)
    first, second = person.entries(conversation, "tool")
    assert (first["status"], second["status"], len(second["blocks"])) == ("stopped", "stopped", 1)
    assert "begun" in first["blocks"][1]["text"]
    assert person.talk(conversation, "Next")["status"] == "completed"


def test_stop_on_a_card_clears_it_with_no_further_model_call(person, scripted):
    conversation = person.start()
    run = person.talk(conversation, script({"calls": [call("bash", command="true")]}))
    stopped = person.post(f"runs/{run['id']}/stop/")
    assert (stopped["status"], stopped["cards"], len(scripted.requests)) == ("stopped", [], 1)
    path = f"cards/{run['cards'][0]['id']}/answer/"
    assert person.ask("POST", path, {"decision": "approve"})[0] == 409
    assert person.talk(conversation, "Next")["status"] == "completed"


def test_a_late_stop_cannot_hit_a_newer_run(person, scripted):
    conversation = person.start()
    old = person.talk(conversation, "First")["id"]
    new = person.send(conversation, script({"words": 4, "gate": "new"}))
    assert person.post(f"runs/{old}/stop/")["status"] == "completed"
    scripted.open_gate("new")
    assert person.wait(new)["status"] == "completed"


def test_a_stop_whose_announcement_is_lost_is_found_by_the_heartbeat(person, scripted, monkeypatch):
    monkeypatch.setattr("conversations.workers.tell_holder", lambda *_: None)
    run = person.send(person.start(), script({"fail": "hang"}))
    wait_until(lambda: scripted.requests)
    assert person.post(f"runs/{run}/stop/")["status"] == "stopping"
    assert person.wait(run, timeout=5)["status"] == "stopped"
