"""Makes one call to a model: one try, which gives an answer or a `ProviderError`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import orjson
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import InstructionPart, ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from yarl import URL

from core.text import storable
from providers.exchange import (
    Answer,
    Block,
    BlockType,
    Endpoint,
    Fault,
    OnDelta,
    ProviderError,
    Request,
)
from providers.wire import failures, files, tools, transport, usage
from providers.wire.dialects import Dialect, address_of, dialect_of
from providers.wire.events import EventReader, is_json
from providers.wire.history import signer_of, valid_messages
from providers.wire.models import model_for
from providers.wire.settings import settings_for
from providers.wire.transcript import Transcript
from providers.wire.transport import Trip


@dataclass(frozen=True, slots=True)
class _Prepared:
    model: Model
    messages: list[ModelMessage]
    settings: ModelSettings
    parameters: ModelRequestParameters
    signer: str


async def stream(endpoint: Endpoint, request: Request, on_delta: OnDelta) -> Answer:
    """Ask, passing each piece of the answer to `on_delta`. Cancel it to hang up."""
    _check(endpoint, request)
    request = await files.loaded(endpoint, request)
    dialect, transcript = dialect_of(endpoint), Transcript(on_delta)
    reader = EventReader(dialect, transcript)
    with _travelling(Trip(endpoint, reader.read), transcript):
        prepared = _prepare(endpoint, request)
        response = await _read_stream(prepared, transcript)
    blocks = transcript.blocks(response)
    if not (_chat_ended(reader, blocks) if dialect.is_chat else response.state == "complete"):
        raise failures.cut(endpoint, "The stream closed without its last event.")
    return _answer(endpoint, request, response, blocks, prepared.signer)


async def complete(endpoint: Endpoint, request: Request) -> Answer:
    """Ask for an answer that nobody watches, such as a title or a summary."""
    if not dialect_of(endpoint).is_chat:  # Anthropic refuses long answers that are not streamed.
        return await stream(endpoint, request, _ignore)
    _check(endpoint, request)
    request = await files.loaded(endpoint, request)
    transcript = Transcript(_ignore)
    with _travelling(Trip(endpoint), transcript):
        prepared = _prepare(endpoint, request)
        response = await model_request(
            prepared.model,
            prepared.messages,
            model_settings=prepared.settings,
            model_request_parameters=prepared.parameters,
        )
    for position, part in enumerate(response.parts):
        transcript.start(position, part)
    return _answer(endpoint, request, response, transcript.blocks(response), prepared.signer)


async def render(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    """Return the body that `stream` would send, without sending it."""
    _check(endpoint, request)
    sent = await rehearse(endpoint, files.with_stand_ins(endpoint, request))
    body: dict[str, Any] = orjson.loads(files.legible(sent))
    return body


async def rehearse(endpoint: Endpoint, request: Request, answer: bytes = b"") -> bytes:
    """Go through a call with `answer` in place of the network, and return the request's body."""
    trip, transcript = Trip(endpoint, stand_in=answer), Transcript(_ignore)
    try:
        with _travelling(trip, transcript):
            await _read_stream(_prepare(endpoint, request), transcript)
    except ProviderError:
        if not trip.body:
            raise
    return trip.body


def _ignore(index: int, kind: BlockType, text: str, name: str = "") -> None:
    """Listen to nothing."""


def _check(endpoint: Endpoint, request: Request) -> None:
    address = URL()
    with suppress(ValueError):
        address = URL(address_of(endpoint))
    if address.scheme not in ("http", "https") or not address.host:
        cause = "needs an address that starts with http:// or https://."
        raise failures.failure(endpoint, Fault.ADDRESS, cause)
    if not (endpoint.api_key.isascii() and endpoint.api_key.strip().isprintable()):
        cause = "has an API key with characters that no key has. Paste it again."
        raise failures.failure(endpoint, Fault.KEY, cause)
    if len(request.tools) > tools.MOST_TOOLS and dialect_of(endpoint) is not Dialect.ANTHROPIC:
        cause = f"takes at most {tools.MOST_TOOLS} tools, and {len(request.tools)} are turned on."
        raise failures.failure(endpoint, Fault.REJECTED, cause)


def _prepare(endpoint: Endpoint, request: Request) -> _Prepared:
    signer = signer_of(endpoint, request)
    model = model_for(endpoint, request, signer)
    messages = valid_messages(
        request.history, dialect=dialect_of(endpoint), signer=signer, system=model.system
    )
    instructions = storable(request.instructions)
    parameters = ModelRequestParameters(
        function_tools=tools.definitions(request.tools),
        instruction_parts=[InstructionPart(instructions)] if instructions.strip() else [],
    )
    settings = settings_for(endpoint, request, model.profile)
    return _Prepared(model, messages, settings, parameters, signer)


@contextmanager
def _travelling(trip: Trip, transcript: Transcript) -> Iterator[None]:
    """Show `trip` to the transport, hang up afterwards, and explain whatever goes wrong."""
    token = transport.trip.set(trip)
    try:
        yield
    except Exception as error:
        if transcript.listener_error:  # The caller's own, which the SDK may have wrapped.
            raise transcript.listener_error from None
        # The original may quote the key, and would reach the logs as a cause.
        raise failures.explain(error, trip) from None
    finally:
        transport.trip.reset(token)
        if trip.response:
            trip.response.release()


async def _read_stream(prepared: _Prepared, transcript: Transcript) -> ModelResponse:
    async with model_request_stream(
        prepared.model,
        prepared.messages,
        model_settings=prepared.settings,
        model_request_parameters=prepared.parameters,
    ) as events:
        async for event in events:
            transcript.take(event)
        return events.get()


def _chat_ended(reader: EventReader, blocks: list[Block]) -> bool:
    """Tell a whole answer from a cut one, though some servers give no finish reason."""
    calls = (block["text"] or "{}" for block in blocks if block["type"] == "call")
    return reader.finished or (reader.signed_off and all(map(is_json, calls)))


def _answer(
    endpoint: Endpoint, request: Request, response: ModelResponse, blocks: list[Block], signer: str
) -> Answer:
    details, counted = response.provider_details or {}, response.usage.input_tokens
    reason = f"Finish reason: {details.get('finish_reason')}"
    if details.get("finish_reason") == "model_context_window_exceeded":
        raise failures.overflow(endpoint, reason)
    if dialect_of(endpoint) is Dialect.OLLAMA and usage.read_only_part(request, counted):
        cause = (
            f"read only {counted:,} tokens of the conversation. "
            "Raise OLLAMA_CONTEXT_LENGTH on its server, or lower the model's window here."
        )
        raise failures.failure(endpoint, Fault.OVERFLOW, cause, f"prompt_tokens: {counted}")
    if response.finish_reason == "error":
        raise failures.cut(endpoint, reason)
    truncated = response.finish_reason == "length"
    if not any(block["type"] == "call" or block["text"].strip() for block in blocks):
        if response.finish_reason == "content_filter":
            cause = f"declined to answer. {details.get('refusal', '')}".strip()
            raise failures.failure(endpoint, Fault.REJECTED, cause, reason)
        # Hidden thinking can use up the whole limit, and would do so again.
        if not (truncated and (blocks or request.max_tokens)):
            raise failures.failure(endpoint, Fault.CUT, "sent an empty answer.", reason)
    tokens = usage.tokens_of(endpoint, request, blocks, response.usage)
    return Answer(blocks, tokens, signer, truncated)
