"""Makes SDK clients that try once, use our transport and take a long history quickly."""

from typing import Any

import anthropic
import httpx2
import openai

from providers.wire.transport import Transport

# The transport sends the real key. This one keeps the SDKs from looking in the environment.
_PLACEHOLDER_KEY = "unused"
# The two headers that the transport passes on, named so that ANTHROPIC_CUSTOM_HEADERS cannot.
_ANTHROPIC_HEADERS: dict[str, Any] = {
    "anthropic-version": "2023-06-01",
    "anthropic-beta": anthropic.omit,
}


def openai_client(address: str) -> openai.AsyncOpenAI:
    client = openai.AsyncOpenAI(
        api_key=_PLACEHOLDER_KEY, base_url=address, http_client=_http(), max_retries=0
    )
    _pass_through(client.chat.completions, "messages")
    _pass_through(client.responses, "input")
    return client


def anthropic_client(address: str) -> anthropic.AsyncAnthropic:
    client = anthropic.AsyncAnthropic(
        api_key=_PLACEHOLDER_KEY,
        base_url=address,
        http_client=_http(),
        max_retries=0,
        default_headers=_ANTHROPIC_HEADERS,
    )
    _pass_through(client.beta.messages, "messages")
    return client


def _http() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(transport=Transport(), trust_env=False)


def _pass_through(resource: Any, history: str) -> None:
    """Make `resource.create` send the history and tools in `extra_body`, which is taken as it is.

    Otherwise the SDK walks each against its type hints to change nothing, and that is half the
    time that a long conversation takes to leave.
    """
    create = resource.create

    async def create_quickly(*, extra_body: dict[str, Any] | None = None, **fields: Any) -> Any:
        bulky = {name: fields[name] for name in (history, "tools") if fields.get(name)}
        emptied: dict[str, Any] = {name: [] for name in bulky}
        return await create(**fields | emptied, extra_body=bulky | (extra_body or {}))

    resource.create = create_quickly
