"""Short ways to ask the scripted server, as each kind of provider."""

import asyncio
from dataclasses import replace

import pytest

from providers import wire
from providers.exchange import Endpoint, ProviderError, Request, Said, ToolSpec
from tests.scripted import script

BASH = ToolSpec("bash", "Run a command.", {"type": "object", "properties": {"command": {}}})

# The kind, dialect and model of each provider that the tests speak to.
PROVIDERS = {
    "generic": ("openai-compatible", "", "scripted"),
    "gpt-chat": ("openai-compatible", "", "gpt-5.4"),
    "deepseek": ("openai-compatible", "", "deepseek-v4-pro"),
    "kimi": ("openai-compatible", "", "kimi-k2.6"),
    "glm": ("openai-compatible", "", "glm-5.2"),
    "vllm": ("openai-compatible", "", "vllm-qwen3"),
    "llamacpp": ("openai-compatible", "", "llamacpp-qwen3"),
    "ollama": ("openai-compatible", "", "ollama-qwen3"),
    "openrouter": ("openai-compatible", "openrouter", "qwen/qwen3-32b"),
    "responses": ("openai", "", "gpt-5.4"),
    "haiku": ("anthropic", "", "claude-haiku-4-5"),
    "sonnet": ("anthropic", "", "claude-sonnet-4-6"),
    "opus": ("anthropic", "", "claude-opus-5-5"),
}
every_provider = pytest.mark.parametrize("provider", PROVIDERS)
every_protocol = pytest.mark.parametrize("provider", ["generic", "responses", "sonnet"])


def endpoint(server, provider="generic", **changes):
    kind, dialect, model = PROVIDERS[provider]
    usual = Endpoint(provider, "Acme", kind, dialect, server.url, server.key, model, server.window)
    return replace(usual, **changes)


def request(*history, **changes):
    return replace(Request("Be brief.", history, [BASH]), **changes)


def playing(*steps, **changes):
    return request(Said(script(*steps)), **changes)


async def ask(where, what, deltas=None):
    heard = [] if deltas is None else deltas
    return await wire.stream(where, what, lambda *delta: heard.append(delta))


async def failure(where, what):
    with pytest.raises(ProviderError) as caught:
        await ask(where, what)
    assert caught.value.message.startswith("Acme ")
    return caught.value


def texts(answer):
    return [(block["type"], block["text"]) for block in answer.blocks]


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.002)
