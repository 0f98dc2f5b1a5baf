import json
from dataclasses import replace

import pytest

from providers import wire
from providers.exchange import Replied, Result, Said
from providers.wire.history import CONTINUE, NO_OUTPUT, NO_RESULT
from tests.providers.wire.asking import (
    PROVIDERS,
    ask,
    endpoint,
    every_protocol,
    every_provider,
    playing,
    request,
)
from tests.scripted import call

HELLO = Said("Hello.")
THINKING_CALL = {"think": "private notion", "text": "Looking.", "calls": [call("bash")]}


def text(words):
    return {"type": "text", "text": words}


def called(name="bash", arguments="{}"):
    return {"type": "call", "name": name, "text": arguments}


async def sent(scripted, where, *history, **changes):
    """Return the body as text, once the server has accepted it."""
    await ask(where, request(*history, effort="high", **changes))
    return json.dumps(scripted.requests[-1].body, ensure_ascii=False)


async def thoughtful_reply(where):
    answer = await ask(where, playing(THINKING_CALL, effort="high"))
    return Replied(answer.blocks, [Result("done")], answer.signer)


@every_protocol
async def test_a_call_without_a_result_gets_one_before_the_next_message(scripted, provider):
    stopped = Replied([called(), called()], [Result("first")])
    body = await sent(scripted, endpoint(scripted, provider), HELLO, stopped, Said("Steer."))
    assert body.index("first") < body.index(NO_RESULT.text) < body.index("Steer.")


@every_protocol
async def test_blank_text_and_output_are_never_sent(scripted, provider):
    reply = Replied([text("\n\n"), called()], [Result(" ", failed=True), Result("orphan")])
    body = await sent(scripted, endpoint(scripted, provider), HELLO, reply, Said(" "))
    assert NO_OUTPUT in body
    assert "orphan" not in body


@every_protocol
async def test_replies_that_say_nothing_are_left_out(scripted, provider):
    where = endpoint(scripted, provider)
    reply = await thoughtful_reply(where)
    only_thinking = replace(reply, blocks=reply.blocks[:1])
    history = HELLO, only_thinking, Said("Two."), Replied([text("")]), Said("Three.")
    body = await sent(scripted, where, *history)
    assert "notion" not in body
    assert body.index("Hello.") < body.index("Two.") < body.index("Three.")


async def test_text_after_a_call_moves_ahead_of_it_for_anthropic(scripted):
    reply = Replied([called(), text("Afterthought.")], [Result("done")])
    body = await sent(scripted, endpoint(scripted, "sonnet"), HELLO, reply)
    assert body.index("Afterthought.") < body.index("tool_use")


@every_protocol
async def test_a_history_that_ends_on_a_reply_asks_for_more(scripted, provider):
    body = await sent(scripted, endpoint(scripted, provider), HELLO, Replied([text("Half")]))
    assert body.index("Half") < body.index(CONTINUE)


@every_protocol
async def test_invented_names_and_broken_arguments_are_replayed_safely(scripted, provider):
    reply = Replied(
        [called("web.search 网", '{"q": "cut'), called("", "[1]"), called("x" * 99, "")]
    )
    body = await sent(scripted, endpoint(scripted, provider), HELLO, reply)
    assert "web_search__" in body
    assert body.count("INVALID_JSON") == 2


@every_protocol
async def test_repeated_call_ids_are_told_apart(scripted, provider):
    where = endpoint(scripted, provider)
    reply = await thoughtful_reply(where)
    body = await sent(scripted, where, HELLO, reply, reply)
    assert f'"{reply.blocks[-1]["wire"]["call_id"]}"' in body
    assert "call00001" in body


@every_protocol
async def test_a_lone_surrogate_is_replaced(scripted, provider):
    reply = Replied([text("\udc00"), called(arguments="\udc00")], [Result("\udc00")])
    where = endpoint(scripted, provider)
    body = await sent(scripted, where, Said("\ud800"), reply, instructions="\ud800")
    assert body.count("\ufffd") == 5


@pytest.mark.parametrize("provider", sorted(PROVIDERS.keys() - {"openrouter"}))
async def test_thinking_goes_back_to_its_signer(scripted, provider):
    where = endpoint(scripted, provider)
    assert "private notion" in await sent(scripted, where, HELLO, await thoughtful_reply(where))


@pytest.mark.parametrize(
    ("provider", "field"),
    [("vllm", "reasoning"), ("ollama", "reasoning"), ("generic", "reasoning_content")],
)
async def test_thinking_goes_back_in_the_field_it_came_in(scripted, provider, field):
    where = endpoint(scripted, provider)
    body = await wire.render(where, request(HELLO, await thoughtful_reply(where)))
    assert body["messages"][2][field] == "private notion"


@every_provider
async def test_thinking_goes_to_no_other_provider_or_account(scripted, provider):
    where = endpoint(scripted, provider)
    reply = await thoughtful_reply(where)
    scripted.key = ""
    for other in (replace(where, provider_id="other"), replace(where, api_key="other")):
        assert "notion" not in await sent(scripted, other, HELLO, reply)


@pytest.mark.parametrize("provider", ["opus", "responses"])
async def test_thinking_cut_off_before_its_signature_is_dropped(scripted, provider):
    where = endpoint(scripted, provider)
    reply = await thoughtful_reply(where)
    unsigned = replace(reply, blocks=[{"type": "thinking", "text": "notion"}, *reply.blocks[1:]])
    assert "notion" not in await sent(scripted, where, HELLO, unsigned)


async def test_claudes_thinking_is_dropped_when_the_prompt_changes(scripted):
    where = endpoint(scripted, "opus", model="claude-alias-5")
    reply = await thoughtful_reply(where)
    assert "notion" not in await sent(scripted, where, HELLO, reply, instructions="Be kind.")


@pytest.mark.parametrize("provider", ["deepseek", "kimi"])
async def test_calls_made_without_thinking_carry_empty_reasoning(scripted, provider):
    body = await sent(scripted, endpoint(scripted, provider), HELLO, Replied([called()]))
    assert '"reasoning_content": ""' in body
