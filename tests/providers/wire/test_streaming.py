import asyncio

import pytest

from providers import wire
from providers.exchange import Said
from tests.providers.wire.asking import (
    ask,
    endpoint,
    every_protocol,
    every_provider,
    playing,
    request,
    texts,
    until,
)
from tests.scripted import call, words

LS, PWD = call("bash", command="ls -l /"), call("bash", command="pwd")
LS_JSON, PWD_JSON = '{"command": "ls -l /"}', '{"command": "pwd"}'


@every_provider
async def test_blocks_are_their_deltas_joined(scripted, provider):
    deltas = []
    step = {"think": "so so so it goes", "words": 20, "calls": [LS, PWD]}
    answer = await ask(endpoint(scripted, provider), playing(step, effort="high"), deltas)

    assert texts(answer) == [
        ("thinking", "so so so it goes"),
        ("text", words(20)),
        ("call", LS_JSON),
        ("call", PWD_JSON),
    ]
    assert [delta[0] for delta in deltas] == sorted(delta[0] for delta in deltas)
    for index, block in enumerate(answer.blocks):
        own = [delta for delta in deltas if delta[0] == index]
        assert "".join(delta[2] for delta in own) == block["text"]
        assert {(delta[1], delta[3]) for delta in own} == {(block["type"], block.get("name", ""))}
    assert not answer.truncated


@every_protocol
async def test_text_arrives_while_the_stream_is_open(scripted, provider):
    deltas = []
    step = {"words": 10, "gate": "half", "quirks": ["crlf"]}
    asking = asyncio.create_task(ask(endpoint(scripted, provider), playing(step), deltas))
    await until(lambda: "".join(delta[2] for delta in deltas) == words(5))
    scripted.open_gate("half")
    assert texts(await asking) == [("text", words(10))]


@every_protocol
@pytest.mark.parametrize("fail", ["hang", "stall"])
async def test_cancelling_hangs_up(scripted, provider, fail):
    step = {"words": 10, "fail": fail, "gate": "quiet"}
    asking = asyncio.create_task(ask(endpoint(scripted, provider), playing(step)))
    await until(lambda: scripted.held)
    asking.cancel()
    await until(lambda: scripted.requests[0].client_closed and asking.cancelled())


@every_protocol
async def test_text_is_fit_to_store(scripted, provider):
    step = {"text": ["a", "b", "\0", "c\ud800", "你好😀"]}
    answer = await ask(endpoint(scripted, provider), playing(step))
    assert texts(answer) == [("text", "ab␀c\ufffd你好😀")]


async def test_think_tags_become_thinking_even_when_split(scripted):
    step = {"text": ["<think>", "a", "a", "a", "</", "think", ">", "1", " <", " 2", " 2", " 2"]}
    answer = await ask(endpoint(scripted, "llamacpp"), playing(step))
    assert texts(answer) == [("thinking", "aaa"), ("text", "1 < 2 2 2")]


@pytest.mark.parametrize("quirks", [["same_index"], ["no_ids"], ["same_index", "no_ids"]])
async def test_parallel_calls_stay_apart(scripted, quirks):
    step = {"calls": [LS, LS, PWD], "quirks": quirks}
    answer = await ask(endpoint(scripted, "ollama"), playing(step))
    assert texts(answer) == [("call", LS_JSON), ("call", LS_JSON), ("call", PWD_JSON)]
    assert {block["name"] for block in answer.blocks} == {"bash"}


@every_protocol
async def test_broken_arguments_are_kept_as_written(scripted, provider):
    step = {"calls": [{"name": "bash", "args": ""}, {"name": "bash", "args": '{"a": "b'}]}
    answer = await ask(endpoint(scripted, provider), playing(step | {"stop": "length"}))
    assert texts(answer) == [("call", ""), ("call", '{"a": "b')]
    assert answer.truncated


async def test_a_whole_answer_needs_no_finish_reason(scripted):
    step = {"text": "Here.", "calls": [LS], "quirks": ["no_finish_reason", "no_usage"]}
    answer = await ask(endpoint(scripted, "ollama"), playing(step))
    assert texts(answer) == [("text", "Here."), ("call", LS_JSON)]


@every_protocol
async def test_the_listeners_own_error_is_not_blamed_on_the_provider(scripted, provider):
    def listen(index, kind, text, name=""):
        if text == " w3":
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        await wire.stream(endpoint(scripted, provider), playing({"words": 9}), listen)


@every_provider
async def test_a_side_call_gives_text(scripted, provider):
    where = endpoint(scripted, provider)
    answer = await wire.complete(where, request(Said("Name it."), tools=(), max_tokens=50))
    assert texts(answer) == [("text", scripted.side_text)]
    assert scripted.requests[0].streamed == (where.kind != "openai-compatible")


@every_provider
async def test_render_shows_what_stream_sends(scripted, provider):
    where, what = endpoint(scripted, provider), playing("Hi.", effort="medium")
    rendered = await wire.render(where, what)
    assert not scripted.requests
    await ask(where, what)
    assert rendered == scripted.requests[0].body
