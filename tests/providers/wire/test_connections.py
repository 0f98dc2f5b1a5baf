import asyncio

import pytest

from providers import wire
from providers.exchange import Endpoint
from providers.wire.dialects import dialect_of
from tests.providers.wire.asking import ask, endpoint, every_protocol, playing, texts, until


@every_protocol
@pytest.mark.parametrize("key", ["", "sk-configured"])
async def test_the_environment_stays_out_of_a_call(scripted, provider, key, monkeypatch):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv(f"ANTHROPIC_{name}", "ambient")
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_BASE_URL", f"{scripted.url}/ambient")
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "X-Team: ambient\nanthropic-beta: ambient")
    scripted.key = key
    # A new provider id, because the SDKs read the environment when their client is made.
    await ask(endpoint(scripted, provider, provider_id="fresh"), playing("Hi."))

    headers = scripted.requests[0].headers
    assert "ambient" not in str(headers)
    assert len(headers.keys() & {"authorization", "x-api-key"}) == bool(key)


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
async def test_an_anthropic_address_may_end_in_v1(scripted, ending):
    address = scripted.url.removesuffix("/v1") + ending
    answer = await ask(endpoint(scripted, "sonnet", base_url=address), playing("Hi."))
    assert texts(answer) == [("text", "Hi.")]


async def test_streams_do_not_queue_for_a_connection(scripted):
    where, what = endpoint(scripted), playing({"words": 2, "gate": "all"})
    streams = asyncio.gather(*(ask(where, what) for _ in range(150)))
    await until(lambda: len(scripted.requests) == 150)
    scripted.open_gate("all")
    await streams


async def test_a_beta_that_the_body_needs_is_sent(scripted):
    await ask(endpoint(scripted, "opus"), playing("Hi."))
    assert "thinking-binding" in scripted.requests[0].headers["anthropic-beta"]


async def test_warming_up_needs_no_network(monkeypatch):
    monkeypatch.delattr("aiohttp.ClientSession")
    await wire.warm_up()


async def test_a_call_works_after_closing(scripted):
    await ask(endpoint(scripted), playing("One."))
    await wire.close()
    assert texts(await ask(endpoint(scripted), playing("Two."))) == [("text", "Two.")]


@pytest.mark.parametrize(
    ("address", "model", "dialect"),
    [
        ("http://localhost:11434/v1", "deepseek-r1:8b", "ollama"),
        ("https://api.deepseek.com", "anything", "deepseek"),
        ("https://openrouter.ai/api/v1", "moonshotai/kimi-k2.6", "openrouter"),
        ("http://vllm.internal/v1", "glm-5.2", "vllm"),
        ("http://gateway/v1", "kimi-k2.6", "kimi"),
        ("http://gateway/v1", "deepseek-ai/DeepSeek-V4", "generic"),
        ("http://gateway/v1", "gpt-oss-20b", "generic"),
        ("http://box/v1", "Qwen3-4B.gguf", "llamacpp"),
    ],
)
def test_an_empty_dialect_is_inferred(address, model, dialect):
    assert dialect_of(Endpoint("", "", "openai-compatible", "", address, "", model, 1)) == dialect
