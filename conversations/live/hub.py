"""Hands the bus's events to this process's listeners, and makes up for those that it loses."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID
from weakref import WeakKeyDictionary

from conversations import events
from conversations.live.identity import Identity, outdated
from conversations.live.listener import Follower, Listener
from conversations.visibility import audiences_of, with_readers
from core.background import Background
from core.database import database

RECHECK_EVERY = 5


class Hub:
    def __init__(self) -> None:
        self.background = Background()
        self._listeners: set[Listener] = set()
        self._followers = defaultdict[str, set[Follower]](set)
        self._sidebars = defaultdict[str, set[Listener]](set)
        self.background.start(events.CHANNEL.listen(self._deliver, self._catch_up))
        self.background.repeat(self.recheck, every=RECHECK_EVERY)

    @contextmanager
    def listening(self, identity: Identity, *, sidebar: bool = False) -> Iterator[Listener]:
        listener = Listener(identity)
        topics = audiences_of(identity.user.pk, identity.workspaces) if sidebar else []
        self._listeners.add(listener)
        for topic in topics:
            self._sidebars[topic].add(listener)
        try:
            yield listener
        finally:
            self.follow(listener, None)
            self._listeners.remove(listener)
            for topic in topics:
                self._sidebars[topic].remove(listener)

    def follow(
        self, listener: Listener, conversation_id: UUID | None, since: int | None = None
    ) -> None:
        """Switch the listener to a conversation, beginning with what changed after `since`."""
        if last := listener.follower:
            topic = str(last.conversation_id)
            self._followers[topic].remove(last)
            if not self._followers[topic]:
                del self._followers[topic]
        listener.follower = None
        if conversation_id:
            listener.follower = Follower(listener, conversation_id, since, self.background)
            self._followers[str(conversation_id)].add(listener.follower)
            listener.follower.catch_up()

    async def recheck(self) -> None:
        """Hang up on whoever lost their standing; reread for whoever is behind or lost access."""
        if not (listeners := list(self._listeners)):
            return
        stale = await database(outdated, {listener.identity for listener in listeners})
        followers = [listener.follower for listener in listeners if listener.follower]
        seqs = await database(_current_seqs, followers)
        for listener in listeners:
            if listener.identity in stale:
                listener.outbox.put_nowait(None)
        for follower in followers:
            seq = seqs.get((follower.conversation_id, follower.listener.identity.user.pk))
            if seq is None or follower.is_behind(seq):
                follower.catch_up()

    def _deliver(self, message: bytes) -> None:
        for notice in events.unpack(message):
            if notice.type == events.HANG_UP:
                self._hang_up(UUID(notice.topic))
            for follower in self._followers.get(notice.topic, ()):
                follower.take(notice)
            for listener in self._sidebars.get(notice.topic, ()):
                listener.outbox.put_nowait(notice)

    def _hang_up(self, person: UUID) -> None:
        for listener in self._listeners:
            if listener.identity.user.pk == person:
                listener.outbox.put_nowait(None)

    def _catch_up(self) -> None:
        for listener in self._listeners:
            if listener.follower:
                listener.follower.catch_up()


_hubs = WeakKeyDictionary[asyncio.AbstractEventLoop, Hub]()


def hub() -> Hub:
    """Return the running loop's hub. Daphne has no start-up hook, so the first client starts it."""
    loop = asyncio.get_running_loop()
    if loop not in _hubs:
        _hubs[loop] = Hub()
    return _hubs[loop]


def _current_seqs(followers: list[Follower]) -> dict[tuple[UUID, UUID], int]:
    rows = with_readers().filter(
        pk__in={follower.conversation_id for follower in followers},
        reader__in={follower.listener.identity.user.pk for follower in followers},
    )
    return {(pk, reader): seq for pk, reader, seq in rows.values_list("pk", "reader", "seq")}
