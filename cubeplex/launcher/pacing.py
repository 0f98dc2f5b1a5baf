"""Gives Daphne back-pressure for downloads. It would buffer whatever a client has not read."""

import asyncio
from typing import Any

from daphne.server import Server

from core.handover import ABORT, Message


class Room(asyncio.Event):
    """A Twisted producer that is set while the connection can take more."""

    def pauseProducing(self) -> None:  # noqa: N802
        self.clear()

    def resumeProducing(self) -> None:  # noqa: N802
        self.set()

    stopProducing = resumeProducing  # noqa: N815


class PacedServer(Server):  # type: ignore[misc]
    async def handle_reply(self, protocol: Any, message: Message) -> None:
        if message["type"] == ABORT:
            if protocol.channel:
                protocol.transport.abortConnection()
        elif message.get("paced") and protocol.channel:
            await self._reply_and_wait(protocol, message)
        else:
            await super().handle_reply(protocol, message)

    async def _reply_and_wait(self, request: Any, message: Message) -> None:
        room = Room()
        room.set()
        request.registerProducer(room, streaming=True)
        try:
            await super().handle_reply(request, message)
            await room.wait()
        finally:
            if request.channel:
                request.unregisterProducer()
