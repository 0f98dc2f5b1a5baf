"""Reads a stream's events before the SDK does, to mend some and to spare it most.

The SDK and the library spend several times longer on a token than parsing it takes, yet nearly
every event only adds plain text to the block before it. Once the library has turned such an event
into exactly its text, later ones of the same lane go straight to the transcript. Order is kept
because everything above pulls: this generator resumes only when its last event has been handled.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import orjson

from providers.wire.dialects import Dialect
from providers.wire.transcript import Draft, Transcript
from providers.wire.transport import Chunks

Event = dict[str, Any]
Piece = tuple[Hashable, str]  # The lane, which tells one block's events from another's, and text.

_CHAT_LANES = ("content", "reasoning_content", "reasoning")
_ANTHROPIC_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "input_json_delta": "partial_json",
}
_RESPONSES_LANES = ("response.output_text.delta", "response.reasoning_summary_text.delta")


def _chat_piece(event: Event) -> Piece | None:
    choice = event["choices"][0]
    if choice.get("finish_reason") or event.get("usage") or "error" in event:
        return None
    piece = None
    for name, value in choice["delta"].items():
        if value and name != "role":
            if piece or name not in _CHAT_LANES:
                return None
            piece = name, value
    return piece


def _anthropic_piece(event: Event) -> Piece | None:
    delta = event["delta"]
    return event["index"], delta[_ANTHROPIC_FIELDS[delta["type"]]]


def _responses_piece(event: Event) -> Piece | None:
    if event["type"] not in _RESPONSES_LANES:
        return None
    part = event.get("content_index"), event.get("summary_index")
    return (event["item_id"], part), event["delta"]


_PIECES: dict[Dialect, Callable[[Event], Piece | None]] = {
    Dialect.ANTHROPIC: _anthropic_piece,
    Dialect.RESPONSES: _responses_piece,
}


@dataclass(slots=True)
class _Call:
    number: int
    id: str | None
    name: str | None
    arguments: str = ""

    def is_followed_by(self, call_id: str | None, name: str, arguments: object) -> bool:
        if name != self.name or (call_id and call_id != self.id):
            return bool(self.name)
        # Some servers repeat the name and id on every piece of one call.
        return bool(arguments or not call_id) and is_json(self.arguments)


def is_json(text: str | bytes) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True


class EventReader:
    def __init__(self, dialect: Dialect, transcript: Transcript) -> None:
        self._piece_of = _PIECES.get(dialect, _chat_piece)
        self._is_chat = dialect.is_chat
        self._transcript = transcript
        self._calls: dict[int | None, _Call] = {}
        self._call_count = 0
        self.finished = False  # Chat Completions gave a finish reason.
        self.signed_off = False  # It sent what comes only at the end: `[DONE]` or bare usage.

    async def read(self, chunks: Chunks) -> Chunks:
        transcript, rest = self._transcript, b""
        open_lane: Hashable = None
        draft: Draft | None = None
        async for chunk in chunks:
            rest += chunk
            if b"\r" in rest:
                rest = rest.replace(b"\r\n", b"\n")
            *frames, rest = rest.split(b"\n\n")
            for frame in frames:
                event, piece = self._parse(frame)
                # A "<" may begin a <think> tag or a special token, which the library must see.
                if draft and piece and piece[0] == open_lane and "<" not in piece[1]:
                    transcript.extend(draft, piece[1])
                    continue
                transcript.latest = None
                yield self._mend(frame, event)
                open_lane, draft = self._opened_by(piece)
        # The last event may lack its blank line. Half of one is what a cut leaves.
        if (event := self._parse(rest)[0]) or b"[DONE]" in rest:
            yield self._mend(rest, event)
        elif is_json(rest):  # No stream at all: some gateways report an error so, under HTTP 200.
            yield b"data: " + orjson.dumps(orjson.loads(rest)) + b"\n\n"

    def _parse(self, frame: bytes) -> tuple[Event | None, Piece | None]:
        event = None
        try:
            event = orjson.loads(frame.partition(b"data:")[2])
            piece = self._piece_of(event)
        except (ValueError, LookupError, TypeError, AttributeError):
            return event if isinstance(event, dict) else None, None
        return event, piece if piece and piece[1] and isinstance(piece[1], str) else None

    def _opened_by(self, piece: Piece | None) -> tuple[Hashable, Draft | None]:
        latest = self._transcript.latest
        if piece and latest and latest[1] == piece[1]:
            return piece[0], latest[0]
        return None, None

    def _mend(self, frame: bytes, event: Event | None) -> bytes:
        if not self._is_chat:
            return frame + b"\n\n"
        if frame.startswith(b"error:"):  # Older llama.cpp. The SDK would pass over it.
            frame = b'data: {"error":' + frame.removeprefix(b"error:") + b"}"
        elif event is None:
            self.signed_off |= frame.partition(b"data:")[2].strip() == b"[DONE]"
        elif not event.get("choices"):
            self.signed_off |= bool(event.get("usage"))
        else:
            choice = event["choices"][0]
            self.finished |= bool(choice.get("finish_reason"))
            if calls := (choice.get("delta") or {}).get("tool_calls"):
                for call in calls:
                    self._renumber(call)
                frame = b"data: " + orjson.dumps(event)
        return frame + b"\n\n"

    def _renumber(self, piece: Event) -> None:
        """Give each call an index of its own: Ollama and some gateways number them all 0."""
        function, index = piece.get("function") or {}, piece.get("index")
        call_id, name, arguments = piece.get("id"), function.get("name"), function.get("arguments")
        call = self._calls.get(index)
        if call is None or (name and call.is_followed_by(call_id, name, arguments)):
            call = self._calls[index] = _Call(self._call_count, call_id, name)
            self._call_count += 1
        elif call.name:  # The library would join a repeated name to the first.
            function.pop("name", None)
            piece.pop("id", None)
        else:
            call.name = name
        if isinstance(arguments, str):
            call.arguments += arguments
        piece["index"] = call.number
