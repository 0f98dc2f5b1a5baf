"""Turns a conversation's events into one run's text, for a reader who cannot take any back.

The terminal client uses this too, so it imports nothing of Django's.
"""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from core.text import utf16_length

Json = dict[str, Any]
PARAGRAPH = "\n\n"


class Break(Enum):
    RESTART = "A model call was cut off, and its next try does not begin with what was told."


class Narration:
    """Events may repeat, and deltas may be lost. Each character is still told once, in order."""

    def __init__(self, run: str) -> None:
        self.run = run
        self.final = ""  # The last whole reply that has words.
        self.outcome: Json | None = None
        self._newest = 0  # The number of the newest entry that was seen.
        self._reply = 0  # That of the newest reply.
        self._streaming = False
        self._block: int | None = None  # Only a reply's first text is told ahead of its end.
        self._text, self._units = "", 0  # Of this try.
        self._told = ""  # Of this step, by any try.
        self._gap = ""

    def lacks(self, entries: list[Json]) -> bool:
        """Say whether the run may have entries between those that were seen and this page."""
        first = entries[0] if entries else {"number": 0}
        return first["number"] > max(self._newest, 1) and first["run"] == self.run

    def take(self, event: Json) -> Iterator[str | Break]:
        if event["type"] == "delta":
            yield from self._take_delta(event)
            return
        for entry in event["entries"]:
            yield from self.take_entry(entry)

    def take_entry(self, entry: Json) -> Iterator[str | Break]:
        if entry["run"] != self.run:
            return
        self._newest = max(self._newest, number := entry["number"])
        if entry["kind"] == "outcome":
            self.outcome = entry
        if entry["kind"] != "reply":
            return
        if number > self._reply:
            self._reply, self._streaming = number, True
            self._block, self._text, self._units = None, "", 0
        if number < self._reply or not self._streaming:
            return
        self._streaming = entry["status"] == "streaming"
        if self._streaming:
            for index, block in enumerate(entry["blocks"]):
                saved = {"entry": number, "block": index, "kind": block["type"], "offset": 0}
                yield from self._take_delta(block | saved)
        elif entry["status"] == "done":
            yield from self._finish(entry["text"])

    def _take_delta(self, delta: Json) -> Iterator[str | Break]:
        if not (self._streaming and delta["entry"] == self._reply and delta["kind"] == "text"):
            return
        known = self._units - delta["offset"]
        if known < 0 or not delta["text"] or self._block not in (None, delta["block"]):
            return
        more = delta["text"].encode("utf-16-le")[2 * known :].decode("utf-16-le")
        self._block = delta["block"]
        self._text, self._units = self._text + more, self._units + utf16_length(more)
        if not self._told.startswith(self._text):
            yield from self._tell(self._text)

    def _finish(self, text: str) -> Iterator[str | Break]:
        yield from self._tell(text)
        if text:
            self.final, self._gap = text, PARAGRAPH
        self._told = ""

    def _tell(self, text: str) -> Iterator[str | Break]:
        if not text.startswith(self._told):
            yield Break.RESTART
            self._told, self._gap = "", PARAGRAPH
        if more := text[len(self._told) :]:
            yield self._gap + more
            self._told, self._gap = text, ""
