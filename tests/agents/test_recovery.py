"""A run goes on from its last finished step, whatever happens to its worker."""

import time
from uuid import UUID

import pytest
from django.db.models.functions import Now

from agents import replies
from agents.steps import MAX_CRASHES, next_step
from agents.streaming import save_drafts
from conversations import leases
from conversations.models import Entry, Run
from providers.exchange import Answer
from providers.models import Provider, Usage
from tests.scripted import call, script, words
from tests.services import find_process, wait_until


def test_a_crash_mid_stream_gives_the_whole_reply_once(person, scripted, worker):
    conversation = person.start()
    run = person.send(conversation, script({"words": 10, "gate": "half"}))
    wait_until(lambda: "half" in scripted.held)
    worker.crash()
    scripted.open_gate("half")
    worker.start()
    person.wait(run)
    _, reply, outcome = person.entries(conversation)
    assert (reply["text"], outcome["interruptions"]) == (words(10), 1)


def test_a_shutdown_is_not_a_crash(person, scripted, worker):
    run = person.send(person.start(), script({"words": 10, "gate": "half"}))
    wait_until(lambda: "half" in scripted.held)
    worker.shut_down()
    scripted.open_gate("half")
    worker.start()
    assert person.wait(run, timeout=5)["text"] == words(10)
    assert Run.objects.get().interruptions == 0


def test_a_command_whose_sandbox_restarted_is_unknown_and_not_repeated(person, scripted, worker):
    conversation = person.start(permissions="auto")
    run = person.send(conversation, script({"calls": [call("bash", command="sleep 600")]}))
    wait_until(lambda: Entry.objects.filter(status="running").exists())
    worker.crash()
    person.post(f"conversations/{conversation}/sandbox/restart/")
    worker.start()
    assert person.wait(run)["status"] == "completed"
    assert person.entries(conversation, "tool")[0]["status"] == "unknown"
    assert "outcome is unknown" in scripted.requests[-1].body["messages"][-1]["content"]


def test_input_that_crashes_every_worker_fails_with_the_cause(person, scripted, worker):
    run = person.send(person.start(), script({"fail": "hang", "times": 99}))
    for crash in range(MAX_CRASHES):
        wait_until(lambda crash=crash: len(scripted.requests) > crash)
        worker.crash()
        worker.start()
    assert person.wait(run)["error"]["code"] == "keeps_crashing"


def test_a_task_delivered_many_times_makes_one_run(person, scripted, worker):
    run = person.send(person.start(), script({"words": 4, "gate": "half"}))
    for _ in range(10):
        worker.loop.call(worker.worker.look_at, UUID(run))
    scripted.open_gate("half")
    person.wait(run)
    assert (Run.objects.get().attempt, len(scripted.requests)) == (1, 1)


def test_a_worker_that_wakes_after_its_lease_can_write_nothing(person, model):
    run = UUID(person.send(person.start(), "Hello"))
    frozen = leases.claim(run)
    its_call = next_step(frozen, [], sandbox=True)
    assert leases.claim(run) is None
    Run.objects.update(lease_until=Now())
    successor = leases.claim(run)
    next_step(successor, [], sandbox=True)
    before = list(Entry.objects.order_by("number").values())

    late = [{"type": "text", "text": "late"}]
    tokens = {"input": 1, "cached": 0, "output": 1, "cost": None}
    with pytest.raises(leases.LeaseLostError):
        replies.finish(frozen, its_call, Answer(late, tokens, ""))
    save_drafts(f'[{{"id": {its_call.entry.pk}, "blocks": ["late"]}}]')
    assert leases.renew([frozen, successor]) == {frozen}
    leases.release([frozen])
    assert list(Entry.objects.order_by("number").values()) == before
    assert leases.claim(run) is None


def test_a_run_that_cannot_be_recovered_ends_its_command(person, worker):
    sleep = f"sleep 600.{time.time_ns()}"
    steps = script({"calls": [call("bash", command=sleep)]})
    run = person.send(person.start(permissions="auto"), steps)
    wait_until(lambda: find_process(sleep))
    worker.crash()
    Provider.objects.update(enabled=False)
    worker.start()
    assert person.wait(run)["error"]["code"] == "no_provider"
    assert not find_process(sleep)


def test_a_try_that_a_crash_cut_off_is_charged(person, scripted, worker):
    run = person.send(person.start(), script({"words": 10, "gate": "half"}))
    wait_until(lambda: Entry.objects.filter(status="streaming").exclude(blocks=[]).exists())
    worker.crash()
    scripted.open_gate("half")
    worker.start()
    person.wait(run)
    assert Usage.objects.count() == 2
