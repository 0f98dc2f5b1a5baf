"""Summaries, `/compact`, `/clear` and rereading."""

import json
import re
from itertools import count

import pytest

from agents.traces.requests import rebuild
from conversations.models import Entry
from providers.models import Model, Usage
from tests.factories import served_model
from tests.scripted import call, script
from tests.services import wait_until

pytestmark = pytest.mark.usefixtures("worker")
WINDOW = 16_000


@pytest.fixture(autouse=True)
def small_window(model, scripted):
    Model.objects.update(window=WINDOW)
    scripted.window, scripted.side_text = WINDOW, "THE SUMMARY"


def prose(tokens, mark="filler"):
    """Return text that the scripted server counts as about this many tokens."""
    return f"{mark} " + "some plain words here " * (tokens * 4 // 22)


def last_sent(scripted):
    return json.dumps(scripted.turn_requests[-1].body, ensure_ascii=False)


def summary_requests(scripted):
    return [str(request.body) for request in scripted.requests if request.is_side_call]


def fill(person, conversation, turns, tokens=3000):
    for number in range(turns):
        run = person.talk(conversation, prose(tokens, f"turn-{number}"))
        assert run["status"] == "completed", run


def test_a_full_window_is_summarised_and_the_turn_goes_on(person, scripted):
    conversation = person.start()
    fill(person, conversation, 3)
    assert person.state(conversation)["memory"]["tokens"] > 9000
    assert not summary_requests(scripted)
    person.talk(conversation, prose(3000, "the-request"))
    (summary,) = person.entries(conversation, "summary")
    assert (summary["status"], summary["text"]) == ("done", "THE SUMMARY")
    sent = last_sent(scripted)
    assert ("THE SUMMARY" in sent, sent.count("the-request"), "turn-0" in sent) == (True, 1, False)
    assert all(f"turn-{n}" in sent + str(summary_requests(scripted)) for n in range(3))
    assert person.state(conversation)["memory"]["tokens"] < WINDOW / 2
    assert Usage.objects.filter(purpose="summary").exists()
    assert {request.status for request in scripted.requests} == {200}


def test_200_tool_calls_finish_with_the_request_kept_and_a_steer_obeyed_once(person, scripted):
    request, steps = "Process every batch, «exactly» like this.", count(1)

    def work(body):
        if not body.get("tools"):
            return None
        if (step := next(steps)) > 200:
            return "All done."
        command = f"echo step-{step}; yes 'some plain words' | head -n 100"
        return {
            "calls": [call("bash", command=command)],
            **({"gate": "steer"} if step == 3 else {}),
        }

    scripted.respond = work
    conversation = person.start(permissions="auto")
    run = person.send(conversation, request)
    wait_until(lambda: "steer" in scripted.held)
    person.send(conversation, "Skip the old-steer", steer=True)
    scripted.open_gate("steer")
    assert person.wait(run, timeout=200)["text"] == "All done."
    assert Entry.objects.filter(kind="tool", status="done").count() == 200
    assert 5 < len(summary_requests(scripted)) < 20
    assert {each.status for each in scripted.requests} == {200}
    for step, each in enumerate(scripted.turn_requests):
        sent = json.dumps(each.body, ensure_ascii=False)
        assert sent.count(request) == 1
        results = [m["content"] for m in each.body["messages"] if m["role"] == "tool"]
        assert step == 0 or results[-1].startswith(f"step-{step}\n")
    assert "old-steer" in str(scripted.turn_requests[3].body)
    assert "old-steer" not in last_sent(scripted)


def test_history_larger_than_the_new_models_window_is_summarised_in_parts(person, scripted):
    served_model(scripted, "large", window=200_000)
    scripted.window = 200_000
    conversation = person.start()
    for number in range(12):
        person.talk(conversation, prose(4000, f"turn-{number}-"), model="large")
    scripted.window = WINDOW
    assert person.talk(conversation, "Now smaller", model="scripted")["status"] == "completed"
    parts = summary_requests(scripted)
    assert len(parts) > 3
    assert all("THE SUMMARY" in part for part in parts[1:])
    assert re.findall(r"turn-(\d+)-", "".join(parts) + last_sent(scripted)) == [
        *map(str, range(12))
    ]
    assert len(person.entries(conversation, "summary")) == 1


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, "openai-compatible") for name in ("gpt-4.1", "deepseek-v4-pro", "kimi-k2.6")),
        *((name, "openai-compatible") for name in ("glm-5.2", "vllm-qwen3", "llamacpp-qwen3")),
        ("ollama-qwen3", "openai-compatible"),
        ("gpt-5.4", "openai"),
        ("claude-haiku-4-5", "anthropic"),
        ("claude-opus-5-5", "anthropic"),
    ],
)
def test_a_providers_overflow_leads_to_a_summary(person, scripted, name, kind):
    served_model(scripted, name, kind, window=22_000)  # More than it really holds.
    conversation = person.start()
    for number in range(7):
        steps = script({"think": "Hm.", "text": "Noted."})
        run = person.talk(conversation, f"{prose(2400, f'turn-{number}')} {steps}", model=name)
        assert run["text"] == "Noted.", run["error"]
    assert Entry.objects.filter(details__error__code="context_overflow", superseded=True).exists()
    assert person.entries(conversation, "summary")


def test_a_reply_that_ends_because_the_window_is_full_is_made_again(person, scripted):
    served_model(scripted, "claude-sonnet-4-6", "anthropic")
    conversation = person.start()
    person.talk(conversation, "Earlier", model="claude-sonnet-4-6")
    scripted.respond = lambda body: (
        None
        if re.search("<summary>|<transcript>", str(body))
        else {"text": "Half", "stop": "window"}
    )
    person.talk(conversation, script("Whole"))
    assert [reply["text"] for reply in person.entries(conversation, "reply")] == ["ok", "Whole"]


def test_a_message_too_large_for_the_real_window_fails_once_and_blocks_nothing(person, scripted):
    scripted.window = 6000
    conversation = person.start()
    run = person.talk(conversation, prose(9000))
    assert (run["error"]["code"], len(scripted.requests)) == ("context_overflow", 1)
    assert "Shorten the message" in run["error"]["message"]
    assert person.talk(conversation, "Something short")["status"] == "completed"


@pytest.mark.parametrize("texts", [["Something short"], ["/compact", "Something short"]])
def test_a_request_too_large_to_keep_beside_its_summary_blocks_nothing(person, scripted, texts):
    Model.objects.update(window=6000)
    scripted.window = 6000
    room = 6000 - person.talk(person.start(), "Hello")["usage"]["input"]
    conversation = person.start()
    scripted.side_text = prose(700, "THE SUMMARY")
    steps = script({"words": 500, "calls": [call("reread", contains="absent")]})
    run = person.talk(conversation, f"{prose(room - 500, 'the-request')} {steps}")
    assert run["error"]["code"] == "context_overflow"
    assert Entry.objects.filter(status="done", details__pinned=1).exists()
    scripted.side_text = "THE NEXT SUMMARY"
    assert [person.talk(conversation, text)["error"] for text in texts] == [None] * len(texts)
    assert "the-request" not in last_sent(scripted)
    assert "the-request" in summary_requests(scripted)[-1]


@pytest.mark.parametrize("known", [True, False])
def test_instructions_that_fill_the_window_give_one_error(person, scripted, known):
    scripted.window = 800
    if known:
        Model.objects.update(window=800)
    error = person.talk(person.start(), "Hello")["error"]
    assert "larger window" in error["message"]
    assert len(scripted.requests) == (0 if known else 1)


def test_chinese_is_measured_by_the_provider_and_estimated_high(person, scripted):
    conversation = person.start()
    run = person.talk(conversation, "你好世界" * 1000)
    usage = run["usage"]
    assert person.state(conversation)["memory"]["tokens"] == usage["input"] + usage["output"]
    person.talk(conversation, "再见世界" * 1000)
    assert not summary_requests(scripted)
    person.talk(conversation, "再见世界" * 1500)  # By characters ÷ 4 the window is a third full.
    assert person.entries(conversation, "summary")


def test_compact_keeps_what_was_asked_and_does_not_start_the_agent(person, scripted):
    conversation = person.start()
    person.talk(conversation, "The old words")
    assert person.talk(conversation, "/compact the invoice numbers")["status"] == "completed"
    (asked,) = summary_requests(scripted)
    assert ("the invoice numbers" in asked, "The old words" in asked) == (True, True)
    assert (len(scripted.turn_requests), person.said(conversation)) == (1, ["The old words"])
    assert person.state(conversation)["memory"]["summarised"]
    assert "the invoice numbers" in rebuild(Entry.objects.get(kind="summary")).history[0].text
    person.talk(conversation, "/compact")
    assert len(summary_requests(scripted)) == 1
    person.talk(conversation, "Go on")
    assert not re.search("The old words|/compact", last_sent(scripted))
    assert not person.state(conversation)["memory"]["summarised"]


@pytest.mark.parametrize("tokens", [3000, 15_000])
def test_a_long_list_of_what_to_keep_cuts_nothing_from_the_transcript(person, scripted, tokens):
    conversation = person.start()
    fill(person, conversation, 3)
    assert person.talk(conversation, f"/compact {prose(tokens, 'keep')}")["error"] is None
    parts = "".join(each.split("</transcript>")[0] for each in summary_requests(scripted))
    assert (re.findall(r"turn-(\d)", parts), "… cut …" in parts) == (["0", "1", "2"], False)


def test_a_summary_cut_by_a_crash_is_made_again(person, scripted, worker):
    conversation = person.start()
    person.talk(conversation, "Hello")
    scripted.respond = lambda body: {"words": 6, "gate": "summary"}
    run = person.send(conversation, "/compact")
    wait_until(lambda: "summary" in scripted.held)
    assert person.state(conversation)["run"]["command"] == "compact"
    worker.crash()
    scripted.open_gate("summary")
    worker.start()
    person.wait(run)
    assert [summary["status"] for summary in person.entries(conversation, "summary")] == ["done"]


def reread(person, conversation, **arguments):
    person.talk(conversation, script({"calls": [call("reread", **arguments)]}))
    return person.entries(conversation, "tool")[-1]["blocks"][1]["text"]


def test_the_agent_rereads_summarised_entries_exactly(person):
    conversation, text = person.start(), f'The code is "Ä-7"\n{prose(2500)}END'
    person.talk(conversation, text)
    person.talk(conversation, "/compact")
    first, more = reread(person, conversation, contains='"ä-7"', last=1).rsplit("\n", 1)
    offset = int(re.search(r"offset=(\d+)", more)[1])
    assert (first + reread(person, conversation, last=1, offset=offset)).endswith(text)


def test_clear_makes_the_agent_forget_but_keeps_files(person, scripted):
    conversation = person.start(permissions="auto")
    person.talk(conversation, script({"calls": [call("write", path="a", content="secret")]}))
    person.talk(conversation, "/compact")
    assert person.talk(conversation, "/clear")["status"] == "completed"
    assert person.state(conversation)["memory"]["tokens"] == 0
    person.talk(conversation, "Hello")
    assert len(scripted.turn_requests[-1].body["messages"]) == 2
    assert not re.search("secret|THE SUMMARY", last_sent(scripted))
    assert reread(person, conversation, contains="secret", last=9) == "No entry matches."
    person.talk(conversation, script({"calls": [call("read", path="a")]}))
    assert "secret" in last_sent(scripted)


@pytest.mark.parametrize("text", ["/clear the table", "/ compact", "/compactor"])
def test_other_slashes_are_ordinary_messages(person, text):
    person.talk(conversation := person.start(), text)
    assert person.said(conversation) == [text]


def test_a_wide_batch_shares_the_room_for_its_results(person, scripted):
    calls = [call("bash", command="yes some plain words | head -n 9000")] * 12
    run = person.talk(person.start(permissions="auto"), script({"calls": calls}, "Done."))
    assert (run["text"], summary_requests(scripted)) == ("Done.", [])
