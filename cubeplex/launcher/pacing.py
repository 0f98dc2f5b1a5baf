"""Gives Daphne back-pressure for downloads and relays. It would buffer all that is unread."""

import asyncio
from typing import Any

from daphne.server import Server

from core.handover import ABORT, Message
from core.relay import HOLD, RELEASE


class Room(asyncio.Event):
    """A Twisted producer that is set while the connection can take more."""

    def pauseProducing(self) -> None:  # noqa: N802
        self.clear()

    def resumeProducing(self) -> None:  # noqa: N802
        self.set()

    stopProducing = resumeProducing  # noqa: N815


class PacedServer(Server):  # type: ignore[misc]
    async def handle_reply(self, protocol: Any, message: Message) -> None:
        if message["type"].startswith("websocket."):
            await self._reply_on_socket(protocol, message)
        elif message["type"] == ABORT:
            if protocol.channel:
                protocol.transport.abortConnection()
        elif message.get("paced") and protocol.channel:
            await self._reply_and_wait(protocol, message)
        else:
            await super().handle_reply(protocol, message)

    async def _reply_on_socket(self, protocol: Any, message: Message) -> None:
        await super().handle_reply(protocol, message)
        if protocol.state == protocol.STATE_CLOSED:
            return
        transport = protocol.transport
        if message.get("paced"):
            protocol.maxFramePayloadSize = protocol.maxMessagePayloadSize
            protocol.room = Room()
            protocol.room.set()
            transport.unregisterProducer()  # The HTTP channel, from before the upgrade.
            transport.registerProducer(protocol.room, streaming=True)
        elif message["type"] == HOLD:
            transport.pauseProducing()
        elif message["type"] == RELEASE:
            transport.resumeProducing()
        elif message["type"] == "websocket.send" and hasattr(protocol, "room"):
            await protocol.room.wait()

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
