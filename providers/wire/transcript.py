"""Gathers the library's events into blocks, and announces each piece as it comes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson
from pydantic_ai.messages import (
    ModelResponse,
    ModelResponsePart,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ThinkingPart,
    ThinkingPartDelta,
    ToolCallPart,
    ToolCallPartDelta,
)
from pydantic_core import to_jsonable_python

from core.text import storable, storable_json
from providers.exchange import Block, BlockType, OnDelta


@dataclass(slots=True)
class Draft:
    """A block that is still growing."""

    kind: BlockType
    name: str = ""
    index: int | None = None  # Given when it is first announced.
    pieces: list[str] = field(default_factory=list)
    altered: bool = False  # `storable` changed it, so no signature matches it.


class Transcript:
    def __init__(self, on_delta: OnDelta) -> None:
        self._on_delta = on_delta
        self._by_part: dict[int, Draft | None] = {}
        self._announced: list[Draft] = []
        self.latest: tuple[Draft, str] | None = None  # The piece that the last event brought.
        self.listener_error: Exception | None = None

    def take(self, event: ModelResponseStreamEvent) -> None:
        if isinstance(event, PartStartEvent):
            self.start(event.index, event.part)
        elif isinstance(event, PartDeltaEvent) and (draft := self._by_part.get(event.index)):
            text = ""
            if isinstance(event.delta, TextPartDelta | ThinkingPartDelta):
                text = event.delta.content_delta or ""
            elif isinstance(event.delta, ToolCallPartDelta):
                text = _as_text(event.delta.args_delta)
            if text:
                self.extend(draft, text)
                self.latest = draft, text

    def start(self, position: int, part: ModelResponsePart) -> None:
        if isinstance(part, ToolCallPart):
            draft, text = Draft("call", storable(part.tool_name)), _as_text(part.args)
        elif isinstance(part, TextPart | ThinkingPart):
            draft, text = Draft(part.part_kind), part.content
        else:
            self._by_part[position] = None
            return
        if earlier := self._by_part.get(position):  # The library may restate a part in full.
            draft, text = earlier, text[sum(map(len, earlier.pieces)) :]
        self._by_part[position] = draft
        # A call without arguments and encrypted thinking are blocks though they have no text.
        if text or (draft.kind != "text" and draft.index is None):
            self.extend(draft, text)
            self.latest = draft, text

    def extend(self, draft: Draft, text: str) -> None:
        if draft.index is None:
            draft.index = len(self._announced)
            self._announced.append(draft)
        piece = storable(text)
        if piece != text:
            draft.altered = True
        draft.pieces.append(piece)
        try:
            self._on_delta(draft.index, draft.kind, piece, draft.name)
        except Exception as error:
            self.listener_error = error
            raise

    def blocks(self, response: ModelResponse) -> list[Block]:
        """Return what was announced, with what the provider will want back from `response`."""
        blocks = [Block(type=draft.kind, text="".join(draft.pieces)) for draft in self._announced]
        for (_, draft), part in zip(sorted(self._by_part.items()), response.parts, strict=False):
            if draft and draft.index is not None and (wire := _wire(part, draft)):
                blocks[draft.index]["wire"] = wire
        for block, draft in zip(blocks, self._announced, strict=True):
            if draft.kind == "call":
                block["name"] = draft.name
        return blocks


def _as_text(arguments: str | Mapping[str, Any] | None) -> str:
    if isinstance(arguments, Mapping):
        return orjson.dumps(storable_json(arguments)).decode()
    return arguments or ""


def _wire(part: ModelResponsePart, draft: Draft) -> dict[str, Any]:
    if not isinstance(part, TextPart | ThinkingPart | ToolCallPart):
        return {}
    wire: dict[str, Any] = {"id": part.id, "details": to_jsonable_python(part.provider_details)}
    if isinstance(part, ToolCallPart):
        wire["call_id"] = part.tool_call_id
    elif isinstance(part, ThinkingPart) and not draft.altered:
        wire["signature"] = part.signature
    return {key: storable_json(value) for key, value in wire.items() if value}
