"""The OpenAI-compatible endpoint, as the official Python client sees it."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from artifacts.models import Version
from automations.hooks.models import WebhookDelivery, WebhookEvent
from conversations.marks.models import Mark
from conversations.models import Attachment, Card, Conversation, Run
from core import rates
from providers.models import Usage
from tests.artifacts.samples import picture
from tests.factories import MemberFactory
from tests.scripted import call, script, words
from tests.services import wait_until


@pytest.fixture
def client(served, person):
    with openai.OpenAI(base_url=f"{served.url}/api/openai/v1", api_key=person.token) as opened:
        yield opened


def ask(client, content, **fields):
    fields = {"model": "scripted", "messages": [{"role": "user", "content": content}]} | fields
    return client.chat.completions.create(**fields)


def text_of(chunks):
    return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)


def refusal(client, content="Hi", **fields):
    with pytest.raises(openai.APIStatusError) as raised:
        ask(client, content, **fields)
    assert raised.value.body.keys() == {"message", "type", "param", "code"}
    return raised.value.status_code, raised.value.code, raised.value.param


def test_a_request_is_a_counted_conversation_that_no_list_shows(
    client, person, model, scripted, web
):
    model.reads_images = True
    model.save()
    assert [each.id for each in client.models.list()] == [client.models.retrieve("scripted").id]
    sidebar = web.follow(person, person.start(title="Listed"))
    sidebar.event("change")
    url = f"data:image/png;base64,{base64.b64encode(picture()).decode()}"
    look = [{"type": "text", "text": "A zebra"}, {"type": "image_url", "image_url": {"url": url}}]
    messages = [
        {"role": "system", "content": "Be terse.\0"},
        {"role": "user", "content": look},
        {"role": "assistant", "content": "Stripes."},
        {"role": "user", "content": script({"text": "Red.", "cached": 7})},
    ]
    answer = ask(client, "", messages=messages, temperature=0, n=1, reasoning_effort="high")

    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == ("Red.", "stop")
    (sent,) = scripted.requests  # And so none for a title.
    _, first, second, _ = sent.body["messages"]
    assert all(part in json.dumps(first) for part in ("Be terse.", "A zebra", "data:image/"))
    assert (second["role"], second["content"]) == ("assistant", "Stripes.")
    run, counted, usage = Run.objects.get(), Usage.objects.get(), answer.usage
    assert (answer.id, run.effort) == (f"chatcmpl-{run.pk}", "high")
    assert (usage.prompt_tokens, usage.completion_tokens) == (counted.input, counted.output)
    assert usage.prompt_tokens_details.cached_tokens == 7
    assert person.state(run.conversation_id)["permissions"] == "read_only"
    for path in ("conversations/", f"board/?workspace={person.workspace_id}"):
        assert "Listed" in (listed := json.dumps(person.get(path)))
        assert str(run.conversation_id) not in listed
    assert person.get("conversations/?q=zebra")["results"] == []
    assert str(run.conversation_id) not in str(sidebar.drain())
    assert not Mark.objects.exists()
    facts = {"artifact": 1, "number": 1, "entry": 1, "folder": False, "size": 0, "kind": "file"}
    Version.objects.create(conversation=run.conversation, **facts)
    assert person.get(f"artifacts/?workspace={person.workspace_id}")["results"] == []
    assert len(person.get(f"artifacts/?conversation={run.conversation_id}")["results"]) == 1


def test_a_stream_tells_each_word_once_or_ends_in_an_error(client, scripted):
    remark = {"text": "Looking.", "think": "Hm.", "calls": [call("no_such_tool")]}
    steps = script(remark, {"words": 20, "delay": 0.005, "fail": "cut"})
    chunks = list(ask(client, steps, stream=True, stream_options={"include_usage": True}))
    assert text_of(chunks) == f"Looking.\n\n{words(20)}"
    assert chunks[0].choices[0].delta.role == "assistant"
    assert chunks[-2].choices[0].finish_reason == "stop"
    assert (chunks[-1].choices, chunks[-1].usage.completion_tokens > 20) == ([], True)
    assert ask(client, script({"words": 3, "stop": "length"})).choices[0].finish_reason == "length"

    tries = iter([{"words": 8, "gate": "cut", "fail": "cut"}, {"text": "Other words here"}])
    scripted.respond = lambda body: next(tries)
    stream = ask(client, "Hi", stream=True)
    assert text_of([next(stream), next(stream)]).startswith("w0")
    scripted.open_gate("cut")
    with pytest.raises(openai.APIError) as raised:
        for chunk in stream:
            assert "Other" not in text_of([chunk])
    assert raised.value.code == "reply_interrupted"


def test_a_stream_outlasts_a_new_workspace_but_not_its_token(client, person, web, monkeypatch):
    monkeypatch.setattr("automations.openai.relaying.KEEP_ALIVE_EVERY", 0.01)
    stream = ask(client, script({"fail": "hang"}), stream=True)  # A keep-alive opens it.
    MemberFactory(user=person.user)
    web.recheck()
    person.user.tokens.all().delete()
    wait_until(lambda: web.recheck() or Run.objects.get().status == "stopped")
    with pytest.raises(openai.APIError) as raised:
        list(stream)
    assert raised.value.code == "invalid_api_key"


def test_cards_are_handed_back_to_the_agent_and_call_no_webhook(client, person, scripted):
    hooks = f"workspaces/{person.workspace_id}/webhooks/"
    person.post(hooks, url="https://receiver.invalid/", events=WebhookEvent.values)
    person.user.tokens.update(permissions="ask")
    question = call("ask", questions=[{"question": "Which?"}])
    answer = ask(client, script({"calls": [call("bash", command="ls"), question]}, "I cannot."))
    assert answer.choices[0].message.content == "I cannot."
    assert {card.status for card in Card.objects.all()} == {"denied", "dismissed"}
    told = json.dumps(scripted.requests[-1].body["messages"][-2:])
    assert "Nobody can approve" in told and "Write the questions in your reply" in told
    assert not WebhookDelivery.objects.exists()


def test_a_repeat_leaves_a_later_turn_alone(client, person, monkeypatch):
    person.user.tokens.update(permissions="ask")
    keyed = {"extra_headers": {"Idempotency-Key": "once"}}
    first = ask(client, "Hi", **keyed)
    chat = Conversation.objects.get().pk
    later = person.talk(chat, script({"calls": [call("bash", command="ls")]}))
    left = []
    monkeypatch.setattr("automations.openai.endpoint.note_delivery", left.append)
    assert ask(client, "Hi", **keyed) == first
    wait_until(lambda: left)
    assert (Run.objects.get(pk=later["id"]).status, Card.objects.get().status) == (
        "waiting",
        "open",
    )


def test_hanging_up_stops_the_turn_and_no_retry_runs_it_again(client, scripted):
    with ask(client, script({"words": 8, "gate": "held"}), stream=True) as stream:
        next(stream)
    wait_until(lambda: Run.objects.get().status == "stopped")

    slow = script({"words": 8, "gate": "held"})
    patient = client.with_options(max_retries=6)
    assert refusal(patient, slow, timeout=0.5) == (409, "run_stopped", None)
    assert Run.objects.count() == 2
    for stream in (False, True):
        failed = refusal(client, script({"fail": "quota"}), stream=stream)
        assert failed == (502, "provider_quota", None)
    assert Run.objects.count() == 4

    keyed = {"extra_headers": {"Idempotency-Key": "once"}}
    with ThreadPoolExecutor() as pool:
        twins = list(pool.map(lambda _: ask(client, "Hi", **keyed), range(2)))
    assert twins[0] == twins[1] == ask(client, "Hi", **keyed)
    assert refusal(client, "Other", **keyed) == (422, "key_reused", None)
    retried = {"extra_headers": {"X-Stainless-Retry-Count": "1"}}  # As after a 429.
    assert ask(client, "Hi").id != ask(client, "Hi", **retried).id


def test_refusals_have_openais_shape_and_start_nothing(client, settings):
    def image(url):
        return [{"type": "image_url", "image_url": {"url": url}}]

    part = "messages[0].content[0]"
    assert refusal(client.with_options(api_key="wrong")) == (401, "invalid_api_key", None)
    assert refusal(client, model="other") == (404, "model_not_found", None)
    assert refusal(client, n=2) == (400, "unsupported_parameter", "n")
    assert refusal(client, tool_choice="required")[2] == "tool_choice"
    assert refusal(client, messages=[{"role": "king"}]) == (400, "invalid", "messages[0].role")
    assert refusal(client, messages=[{"role": "assistant", "content": "So"}])[2] == "messages"
    assert refusal(client, [{"type": "text", "text": "a"}] * 51)[2] == "messages[0].content"
    long = [{"role": "user", "content": text} for text in ("a" * 500_001, "So?")]
    assert refusal(client, messages=long) == (400, "context_length_exceeded", "messages[0]")
    assert refusal(client, "/clear")[2] == "messages"
    assert refusal(client, " ")[1] == "empty_message"
    assert refusal(client, image("https://example.com/a.png"))[2] == part
    assert refusal(client, image("data:image/png;base64,é"))[2] == part
    with pytest.raises(openai.NotFoundError, match="no such endpoint"):
        client.embeddings.create(model="scripted", input="Hi")
    settings.RATE_LIMIT = 1
    with pytest.raises(openai.RateLimitError) as raised:
        for _ in range(3 * rates.BATCH):  # They are counted in batches, by the minute.
            client.with_options(max_retries=0).models.list()
    assert raised.value.code == "rate_limit_exceeded"
    assert int(raised.value.response.headers["Retry-After"]) > 0
    assert not (Conversation.objects.exists() or Attachment.objects.exists())
