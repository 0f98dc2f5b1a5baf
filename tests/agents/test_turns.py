"""A message becomes a run, and the run a reply."""

import json

import pytest

from providers.models import Usage
from tests.factories import served_model
from tests.scripted import call, script
from tests.services import wait_until

pytestmark = pytest.mark.usefixtures("worker")


def test_a_message_is_answered(person):
    conversation = person.start()
    run = person.talk(conversation, script({"think": "Simple.", "text": "Hello there."}))
    assert (run["status"], run["text"], run["error"]) == ("completed", "Hello there.", None)
    message, reply, outcome = person.entries(conversation)
    assert message["author"]["name"] == person.user.name
    assert [(b["type"], b["text"]) for b in reply["blocks"]] == [
        ("thinking", "Simple."),
        ("text", "Hello there."),
    ]
    assert (outcome["status"], outcome["usage"]) == ("completed", run["usage"])


def test_usage_is_priced_totalled_and_kept_in_the_ledger(person, model):
    model.input_price, model.cached_price, model.output_price = 2, 1, 10
    model.save()
    conversation = person.start()
    runs = [person.talk(conversation, script({"words": 7, "cached": 100})) for _ in range(2)]
    usage = runs[0]["usage"]
    assert (usage["cached"], usage["output"]) == (100, 7)
    assert usage["cost"] == pytest.approx(((usage["input"] - 100) * 2 + 100 + 70) / 1e6)
    total = person.state(conversation)["usage"]
    assert total["input"] == sum(Usage.objects.values_list("input", flat=True))
    assert total["cost"] == pytest.approx(sum(run["usage"]["cost"] for run in runs))


def test_messages_sent_during_a_run_go_next_in_order(person, scripted):
    conversation = person.start()
    person.send(conversation, script({"words": 4, "gate": "first"}))
    assert [person.send(conversation, text) for text in ("second", "third")] == [None, None]
    assert [row["text"] for row in person.state(conversation)["queue"]] == ["second", "third"]
    scripted.open_gate("first")
    person.wait_idle(conversation)
    assert [e["text"] for e in person.entries(conversation, "message")][1:] == ["second", "third"]
    assert [e["status"] for e in person.entries(conversation, "outcome")] == ["completed"] * 3


def test_each_request_begins_with_the_one_before(person, scripted):
    conversation = person.start(permissions="auto")
    person.talk(conversation, script({"calls": [call("bash", command="echo 1")]}, "Done."))
    person.talk(conversation, "And now?")
    first, second, third = (request.body for request in scripted.turn_requests)
    assert json.dumps(first["tools"]) == json.dumps(second["tools"]) == json.dumps(third["tools"])
    for earlier, later in ((first, second), (second, third)):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]


def test_a_conversation_moves_between_providers_with_its_tool_calls(person, scripted):
    served_model(scripted, "claude-sonnet-4-6", "anthropic")
    served_model(scripted, "gpt-5.4", "openai")
    conversation = person.start(permissions="auto")
    for model in ("claude-sonnet-4-6", "gpt-5.4", "scripted", "claude-sonnet-4-6"):
        steps = script({"think": "Hm.", "calls": [call("bash", command="echo 1")]}, model)
        assert person.talk(conversation, steps, model=model, effort="high")["text"] == model
    assert person.state(conversation)["model"] == "claude-sonnet-4-6"


def test_nul_and_lone_surrogates_are_stored_and_shown(person):
    conversation = person.start(permissions="auto")
    steps = script(
        {"text": "a\0\ud800", "calls": [call("bash", command=r"printf 'b\0\xff'")]}, "ok"
    )
    assert person.talk(conversation, f"c\0\udc00 {steps}")["status"] == "completed"
    message, reply, tool, *_ = person.entries(conversation)
    assert (message["text"][:3], reply["text"]) == ("c␀�", "a␀�")
    assert tool["blocks"][1]["text"] == "b␀�"


def test_a_step_limit_ends_a_loop_and_continue_resumes_it(person, scripted, monkeypatch):
    monkeypatch.setattr("agents.steps.MAX_STEPS", 3)
    scripted.respond = lambda body: {"calls": [call("read", path="missing")]}
    conversation = person.start()
    run = person.talk(conversation, "Go.")
    assert (run["error"]["code"], len(scripted.requests)) == ("step_limit", 3)
    scripted.respond = lambda body: "Giving up."
    assert person.talk(conversation, "continue")["text"] == "Giving up."


def test_a_reply_cut_at_the_length_limit_says_so_and_keeps_its_text(person):
    run = person.talk(person.start(), script({"text": "So far", "stop": "length"}))
    assert (run["error"]["code"], run["text"]) == ("output_limit", "So far")


def test_a_fault_of_ours_fails_the_run_instead_of_leaving_it_stuck(person, monkeypatch):
    monkeypatch.setattr("agents.context.history", lambda *_: 1 / 0)
    run = person.talk(person.start(), "Hello")
    assert run["error"]["code"] == "internal"
    assert "ZeroDivisionError" in run["error"]["raw"]


def test_a_full_worker_leaves_a_run_for_later(person, scripted, worker):
    worker.shut_down()
    worker.start(slots=1)
    first = person.send(person.start(), script({"words": 4, "gate": "slot"}))
    wait_until(lambda: "slot" in scripted.held)
    second = person.send(person.start(), "Me too.")
    assert person.get(f"runs/{second}/")["status"] == "queued"
    scripted.open_gate("slot")
    assert [person.wait(run)["status"] for run in (first, second)] == ["completed"] * 2
