"""Makes any stored history valid for one endpoint.

Each turn is repaired from itself and what came before it, never from what follows. So a longer
history's request begins with the shorter one's, as prompt caches and thinking signatures need.
"""

import hashlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import orjson
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserContent,
    UserPromptPart,
)

from core.text import storable
from providers.exchange import Block, Endpoint, Replied, Request, Result, Said
from providers.wire.dialects import Dialect, dialect_of

CONTINUE = "Continue."
NO_OUTPUT = "(no output)"
NO_RESULT = Result("This call was interrupted and has no result.", failed=True)

_UNSAFE = re.compile(r"[^a-zA-Z0-9_-]")
_SAFE_ID = re.compile(r"[a-zA-Z0-9_-]{1,40}")
_NEVER_SENT = datetime.fromtimestamp(0, UTC)  # Spares a reading of the clock for every part.


def signer_of(endpoint: Endpoint, request: Request) -> str:
    """Name who can verify thinking made for `request`: one account's one model."""
    facts: list[Any] = [endpoint.kind, endpoint.base_url, endpoint.api_key, endpoint.model]
    if dialect_of(endpoint) is Dialect.ANTHROPIC:
        # Newer Claude models also bind their thinking to the prompt and tools.
        facts += [storable(request.instructions), request.tools]
    digest = hashlib.sha256(orjson.dumps(facts, option=orjson.OPT_SORT_KEYS)).hexdigest()
    return f"{endpoint.provider_id}:{digest[:12]}"


def valid_messages(
    history: Sequence[Said | Replied], *, dialect: Dialect, signer: str, system: str
) -> list[ModelMessage]:
    """Return `history` as turns that alternate, from the person's side to the person's side.

    `system` is the library's name for the provider, which marks a part as its own.
    """
    messages: list[ModelMessage] = []
    asked: list[ModelRequestPart] = []
    call_ids: set[str] = set()
    for turn in history:
        if isinstance(turn, Said):
            if content := _content(turn):
                _say(asked, content, join=dialect.is_chat)
            continue
        own = turn.signer == signer
        if blocks := _sendable(turn.blocks, dialect, own):
            parts = [_part(block, dialect, system if own else None, call_ids) for block in blocks]
            messages.append(_request(asked))
            messages.append(ModelResponse(parts, timestamp=_NEVER_SENT, provider_name=system))
            asked = _results(parts, turn.results)
    messages.append(_request(asked))
    return messages


def _request(parts: list[ModelRequestPart]) -> ModelRequest:
    return ModelRequest(parts or [UserPromptPart(CONTINUE, timestamp=_NEVER_SENT)])


def _content(said: Said) -> list[UserContent]:
    """Files come first: models answer better when the question follows what it is about."""
    content: list[UserContent] = []
    for file in said.files:
        if file.media:
            shown = BinaryContent(file.data, media_type=file.media["media_type"])
            content += [storable(file.heading), shown]
        else:
            content.append(storable(f"{file.heading}\n{file.text}"))
    return [*content, storable(said.text)] if said.text and not said.text.isspace() else content


def _say(asked: list[ModelRequestPart], content: list[UserContent], *, join: bool) -> None:
    # Gemma's and Mistral's chat templates refuse two user messages in a row.
    if join and asked and isinstance(last := asked[-1], UserPromptPart):
        earlier = [last.content] if isinstance(last.content, str) else last.content
        last.content = _plainest([*earlier, *content])
    else:
        asked.append(UserPromptPart(_plainest(content), timestamp=_NEVER_SENT))


def _plainest(content: list[UserContent]) -> str | list[UserContent]:
    """Some servers take a message only as one string, so a list is kept for pictures."""
    texts = [each for each in content if isinstance(each, str)]
    return "\n\n".join(texts) if len(texts) == len(content) else content


def _sendable(blocks: Sequence[Block], dialect: Dialect, own: bool) -> list[Block]:
    """Return the blocks that go back to the model, in an order that it accepts."""
    kept = [block for block in blocks if _is_sendable(block, dialect, own)]
    if dialect is Dialect.ANTHROPIC:
        kept.sort(key=lambda block: block["type"] == "call")  # Nothing may follow the calls.
    while kept and kept[-1]["type"] == "thinking":  # Thinking needs what it led to.
        kept.pop()
    return kept


def _is_sendable(block: Block, dialect: Dialect, own: bool) -> bool:
    if block["type"] == "text":
        return bool(block["text"]) and not block["text"].isspace()
    if block["type"] == "thinking":
        return own and (dialect.is_chat or "signature" in block.get("wire", {}))
    return block["type"] == "call"


def _part(
    block: Block, dialect: Dialect, owner: str | None, call_ids: set[str]
) -> ModelResponsePart:
    text, wire = storable(block["text"]), block.get("wire") if owner else None
    marks: dict[str, Any] = {}
    if wire:
        marks = {"id": wire.get("id"), "provider_details": wire.get("details")}
        marks["provider_name"] = owner
    if block["type"] == "text":
        return TextPart(text, **marks)
    if block["type"] == "thinking":
        return ThinkingPart(text, signature=wire.get("signature") if wire else None, **marks)
    name = _UNSAFE.sub("_", block.get("name", ""))[:64] or "unnamed"
    call_id = _call_id(wire.get("call_id", "") if wire else "", name, dialect, call_ids)
    return ToolCallPart(name, _arguments(text), call_id, **marks)


def _call_id(given: str, name: str, dialect: Dialect, taken: set[str]) -> str:
    """Return the model's own id for a call if it will do, or else one made from its position."""
    call_id = given if dialect is not Dialect.KIMI and _SAFE_ID.fullmatch(given) else ""
    number = len(taken)
    while not call_id or call_id in taken:
        # Kimi calls tools badly after ids of any other form. Mistral wants 9 letters or digits.
        call_id = f"functions.{name}:{number}" if dialect is Dialect.KIMI else f"call{number:05}"
        number += 1
    taken.add(call_id)
    return call_id


def _arguments(text: str) -> str:
    """Return a JSON object: `text` itself, or one that shows the model what it wrote."""
    if not text.strip():
        return "{}"
    try:
        if isinstance(orjson.loads(text), dict):
            return text
    except orjson.JSONDecodeError:
        pass
    return orjson.dumps({"INVALID_JSON": text}).decode()


def _results(parts: list[ModelResponsePart], results: Sequence[Result]) -> list[ModelRequestPart]:
    returned: list[ModelRequestPart] = []
    for call in parts:
        if isinstance(call, ToolCallPart):
            result = results[len(returned)] if len(returned) < len(results) else NO_RESULT
            returned.append(
                ToolReturnPart(
                    call.tool_name,
                    storable(result.text) if result.text.strip() else NO_OUTPUT,
                    call.tool_call_id,
                    timestamp=_NEVER_SENT,
                    outcome="failed" if result.failed else "success",
                )
            )
    return returned
