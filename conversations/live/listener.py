"""One client's view of the events: in order, with no change missing."""

import asyncio
from uuid import UUID

from conversations import workers
from conversations.events import RECHECK, Notice, notice
from conversations.live.identity import Identity
from conversations.state import snapshot
from conversations.statuses import EntryStatus
from conversations.visibility import find_visible
from core.background import Background
from core.database import database
from workspaces.models import User


class Listener:
    """An open socket or event stream. Its transport drains `outbox`; None means hang up."""

    def __init__(self, identity: Identity) -> None:
        self.identity = identity
        self.outbox = asyncio.Queue[Notice | None]()
        self.follower: Follower | None = None


class Follower:
    """Passes one conversation's events to a listener, rereading the database to close any gap."""

    def __init__(
        self, listener: Listener, conversation_id: UUID, since: int | None, background: Background
    ) -> None:
        self.listener, self.conversation_id, self.seq = listener, conversation_id, since
        self.gone = False
        self._background = background
        self._reading = self._read_again = False
        self._admitted = False  # Nothing is passed on until a read has shown that they may see it.
        self._held: list[Notice] = []  # What arrived during a read.

    def take(self, event: Notice) -> None:
        if self.gone or self.listener.follower is not self:
            return
        if event.type == RECHECK:
            self._admitted = False
        if self._reading:
            self._held.append(event)
        elif not self._admitted or self.seq is None or event.seq > self.seq + 1:
            self.catch_up()
        elif event.seq == self.seq + 1 or event.type != "change":
            self._pass_on(event)

    def is_behind(self, seq: int) -> bool:
        return not self._admitted or self.seq is None or seq > self.seq

    def catch_up(self) -> None:
        if self._reading:
            self._read_again = True  # The read under way may be older than the reason for this one.
        elif not self.gone:
            self._reading = True
            self._background.start(self._read())

    async def _read(self) -> None:
        user = self.listener.identity.user
        try:
            event = await database(_read_since, user, self.conversation_id, self.seq)
        finally:  # After a failure, the hub's next recheck finds us behind.
            held, self._held, self._reading = self._held, [], False
        if self.listener.follower is self:
            self._admitted = True
            self._pass_on(event)
            for event in held:
                self.take(event)
            if self._read_again:
                self._read_again = False
                self.catch_up()

    def _pass_on(self, event: Notice) -> None:
        self.gone = event.type == "gone"
        self.seq = event.seq if event.type == "change" else self.seq
        self.listener.outbox.put_nowait(event)


def _read_since(user: User, conversation_id: UUID, since: int | None) -> Notice:
    if (conversation := find_visible(user, conversation_id)) is None:
        return notice(conversation_id, {"type": "gone", "conversation": conversation_id})
    state = snapshot(conversation, since)
    if state["run"] and any(e["status"] == EntryStatus.STREAMING for e in state["entries"]):
        workers.tell_holder(state["run"]["id"], workers.Hint.RESEND)
    return notice(conversation_id, {"type": "change", **state})
