"""Makes the libraries do their lazy loading before anybody is waiting for an answer."""

import orjson
from pydantic_ai.usage import RequestUsage

from providers.exchange import Endpoint, Request, Said, ToolSpec
from providers.wire import transport, usage
from providers.wire.calls import rehearse

_REQUEST = Request("Hi", [Said("Hi")], [ToolSpec("tool", "A tool.", {"type": "object"})])
_MESSAGE = {"type": "message", "id": "1", "role": "assistant", "content": []}
_RESPONSE = {"status": "completed", "output": [_MESSAGE], "usage": None}
# An SDK builds the parsers for a whole family of events when it meets the first of them.
_EVENTS: dict[str, list[dict[str, object]]] = {
    "anthropic": [
        {"type": "message_start", "message": {"usage": {"input_tokens": 1, "output_tokens": 1}}}
    ],
    "openai": [
        {"type": "response.created", "response": _RESPONSE},
        {"type": "response.output_item.added", "item": _MESSAGE},
        {"type": "response.output_text.delta", "item_id": "1", "content_index": 0, "delta": "Hi"},
        {"type": "response.completed", "response": _RESPONSE},
    ],
    "openai-compatible": [{"choices": [{"index": 0, "delta": {"content": "Hi"}}]}],
}


async def warm_up() -> None:
    """Rehearse a call in each protocol. Nothing is sent."""
    transport.tls()
    for kind, events in _EVENTS.items():
        endpoint = Endpoint("", "", kind, "", "https://model.invalid", "", "model", 100_000)
        await rehearse(endpoint, _REQUEST, "".join(map(_frame, events)).encode())
        usage.tokens_of(endpoint, _REQUEST, [], RequestUsage())


def _frame(event: dict[str, object]) -> str:
    return f"event: {event.get('type', 'message')}\ndata: {orjson.dumps(event).decode()}\n\n"
