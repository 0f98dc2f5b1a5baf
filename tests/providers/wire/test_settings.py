import json

import pytest

from providers import wire
from providers.exchange import Fault, Said, ToolSpec
from tests.providers.wire.asking import (
    BASH,
    ask,
    endpoint,
    every_protocol,
    every_provider,
    failure,
    playing,
    request,
)


@every_provider
async def test_every_effort_is_accepted(scripted, provider):
    for effort in ("off", "low", "medium", "high", "max"):
        await ask(endpoint(scripted, provider), playing("Hi.", effort=effort))
    assert [received.status for received in scripted.requests] == [200] * 5


@pytest.mark.parametrize(
    ("provider", "effort", "path", "value"),
    [
        ("opus", "off", "output_config.effort", "low"),
        ("opus", "max", "output_config.effort", "max"),
        ("opus", "high", "thinking.block_binding.prefix_mismatch_behavior", "drop_block"),
        ("sonnet", "off", "thinking", None),
        ("sonnet", "medium", "thinking.type", "adaptive"),
        ("haiku", "off", "thinking", None),
        ("haiku", "max", "thinking.budget_tokens", 32768),
        ("responses", "off", "reasoning.effort", "none"),
        ("responses", "max", "reasoning.effort", "xhigh"),
        ("gpt-chat", "high", "reasoning_effort", "none"),
        ("deepseek", "off", "thinking.type", "disabled"),
        ("deepseek", "max", "reasoning_effort", "max"),
        ("kimi", "off", "thinking.type", "disabled"),
        ("glm", "off", "thinking.type", "disabled"),
        ("glm", "low", "reasoning_effort", "low"),
        ("vllm", "off", "chat_template_kwargs.enable_thinking", False),
        ("llamacpp", "low", "chat_template_kwargs.enable_thinking", True),
        ("ollama", "off", "reasoning_effort", "none"),
        ("ollama", "max", "reasoning_effort", "high"),
        ("openrouter", "high", "reasoning.effort", "high"),
        ("generic", "off", "reasoning_effort", None),
        ("generic", "medium", "reasoning_effort", "medium"),
    ],
)
async def test_effort_reaches_the_wire(scripted, provider, effort, path, value):
    found = await wire.render(endpoint(scripted, provider), playing("Hi.", effort=effort))
    for key in path.split("."):
        found = found.get(key)
    assert found == value


@every_provider
@pytest.mark.parametrize("max_tokens", [None, 16_000])
async def test_the_output_limit_never_overflows_a_small_window(scripted, provider, max_tokens):
    scripted.window = 16_000
    what = request(Said("four words go here " * 2400), effort="max", max_tokens=max_tokens)
    await ask(endpoint(scripted, provider), what)
    body = scripted.requests[0].body
    assert all(value < 4600 for key, value in body.items() if key.startswith("max_"))


async def test_an_estimate_that_fills_the_window_still_leaves_room_to_answer(scripted):
    where = endpoint(scripted, "sonnet", window=200_000)
    three_quarters = request(Said("plain English words " * 50_000))
    assert (await wire.render(where, three_quarters))["max_tokens"] == 12_500


async def test_anthropic_is_asked_to_cache_turns_but_not_side_calls(scripted):
    where = endpoint(scripted, "sonnet")
    turn = await wire.render(where, request(Said("Hi.")))
    assert all("cache_control" in part for part in (turn, turn["system"][-1], turn["tools"][-1]))
    assert "cache_control" not in json.dumps(await wire.render(where, playing("Hi.", tools=())))


async def test_claude_behind_openrouter_is_asked_to_cache(scripted):
    where = endpoint(scripted, "openrouter", model="anthropic/claude-sonnet-4.6")
    assert "cache_control" in json.dumps(await wire.render(where, request(Said("Hi."))))


@every_protocol
async def test_awkward_tools_are_made_acceptable(scripted, provider):
    branches = [{"properties": {"page": {"type": "string"}}}, {"properties": {"row": {}}}]
    tools = [BASH, ToolSpec("find", "", {"anyOf": branches}), BASH]
    await ask(endpoint(scripted, provider), playing("Hi.", tools=tools))
    _, find = scripted.requests[0].body["tools"]
    assert all(f'"{name}"' in json.dumps(find) for name in ("page", "row"))


async def test_too_many_tools_are_refused_before_sending(scripted):
    tools = [ToolSpec(f"tool{number}", "", {}) for number in range(129)]
    error = await failure(endpoint(scripted), playing("Hi.", tools=tools))
    assert error.fault is Fault.REJECTED
    assert not scripted.requests
