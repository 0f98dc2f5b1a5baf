"""Carries replies to their viewers while they stream, and saves the text so far."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from uuid import UUID

import orjson
from django.db import connection
from django.utils import timezone

from conversations import events
from conversations.models import Entry
from core.background import Background
from core.bus import Publisher
from core.database import database
from core.text import utf16_length
from providers.exchange import Block, BlockType

JOIN_FOR = 0.05
SAVE_EVERY = 1

# The status is the fence: a stop or a successor changes it, and then this writes nothing.
SAVE = """
    UPDATE conversations_entry SET blocks = draft.blocks
    FROM jsonb_to_recordset(%s::jsonb) AS draft (id bigint, blocks jsonb)
    WHERE conversations_entry.id = draft.id AND status = 'streaming'
"""


class Stream:
    """The text of one reply so far. It is the `on_delta` of the model call."""

    def __init__(self, reply: Entry, broadcaster: "Broadcaster") -> None:
        self.reply, self._broadcaster = reply, broadcaster
        self.blocks: list[Block] = []
        self.ended = asyncio.Event()
        self.began_at: datetime | None = None
        self.unsaved = False
        self._unsent: dict[int, str] = {}
        self._offsets: list[int] = []

    def __call__(self, index: int, kind: BlockType, text: str, name: str = "") -> None:
        if index == len(self.blocks):
            self.blocks.append({"type": kind, "text": ""})
            self._offsets.append(0)
        if name:
            self.blocks[index]["name"] = name
        self._unsent[index] = self._unsent.get(index, "") + text
        self._broadcaster.note(self, at_once=self.began_at is None)
        if text and self.began_at is None:
            self.began_at = timezone.now()

    def resend(self) -> None:
        for index, block in enumerate(self.blocks):
            self._unsent[index] = block["text"] + self._unsent.get(index, "")
            block["text"], self._offsets[index] = "", 0
        self._broadcaster.note(self, at_once=True)

    def drain(self) -> list[events.Notice]:
        """Move the unsent text into `blocks`, and return its deltas."""
        notices, conversation = [], self.reply.conversation_id
        for index, text in sorted(self._unsent.items()):
            block = self.blocks[index]
            delta: events.DeltaEvent = {
                "type": "delta",
                "conversation": conversation,
                "entry": self.reply.number,
                "block": index,
                "kind": block["type"],
                "name": block.get("name", ""),
                "offset": self._offsets[index],
                "text": text,
            }
            notices.append(events.notice(conversation, delta))
            block["text"] += text
            self._offsets[index] += utf16_length(text)
            self.unsaved = True
        self._unsent.clear()
        return notices


class Broadcaster:
    """Publishes the deltas of all this process's streams together, and saves them together."""

    def __init__(self, background: Background) -> None:
        self.publisher = Publisher(events.CHANNEL)
        self._background = background
        self._streams: set[Stream] = set()
        self._due: set[Stream] = set()
        self._timer: asyncio.TimerHandle | None = None
        background.repeat(self._save, every=SAVE_EVERY)

    @asynccontextmanager
    async def streaming(self, reply: Entry) -> AsyncIterator[Stream]:
        stream = Stream(reply, self)
        self._streams.add(stream)
        try:
            yield stream
        finally:
            self._streams.remove(stream)
            stream.ended.set()
            # Waiting puts the last deltas ahead of the change that ends the entry.
            await asyncio.shield(self._publish(stream.drain()))

    def note(self, stream: Stream, *, at_once: bool) -> None:
        if at_once:
            self._publish(stream.drain())
            return
        self._due.add(stream)
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(JOIN_FOR, self._publish_due)

    def resend(self, run_id: UUID) -> None:
        for stream in self._streams:
            if stream.reply.run_id == run_id:
                stream.resend()

    def _publish_due(self) -> None:
        due, self._due, self._timer = self._due, set(), None
        self._publish([notice for stream in due for notice in stream.drain()])

    def _publish(self, notices: list[events.Notice]) -> asyncio.Task[None]:
        return self._background.start(self.publisher.publish(events.pack(notices)))

    async def _save(self) -> None:
        drafts = []
        for stream in self._streams:
            if stream.unsaved:
                stream.unsaved = False
                drafts.append({"id": stream.reply.pk, "blocks": stream.blocks})
        if drafts:
            await database(save_drafts, orjson.dumps(drafts).decode())


def save_drafts(drafts: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(SAVE, [drafts])
