"""The WebSocket that carries a tab's open conversation and its sidebar."""

import logging
from contextlib import ExitStack
from typing import Any
from uuid import UUID

import orjson
from channels.generic.websocket import AsyncWebsocketConsumer
from rest_framework.exceptions import APIException, Throttled

from conversations.live.hub import hub
from conversations.live.identity import identify
from core.background import Background
from core.database import OUTAGES, database

logger = logging.getLogger(__name__)

PING_EVERY = 5
PING_AFTER_CHARACTERS = 500_000
# Daphne buffers without limit for a client that does not read, so each must say how far it got.
MAX_UNREAD_CHARACTERS = 16_000_000

MALFORMED, SIGNED_OUT, RECONNECT = 4400, 4401, 4408


class SocketConsumer(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self._background, self._exits = Background(), ExitStack()
        self._open = False
        self._sent = self._pinged = self._read = 0

    async def __call__(self, *args: Any, **kwargs: Any) -> None:
        with self._exits:
            try:
                await super().__call__(*args, **kwargs)
            finally:
                await self._background.close()

    async def connect(self) -> None:
        await self.accept()  # A browser cannot tell why a handshake was refused.
        try:
            identity = await database(identify, self.scope)
        except (Throttled, *OUTAGES):
            return await self.close(RECONNECT)
        except APIException:
            return await self.close(SIGNED_OUT)
        self._listener = self._exits.enter_context(hub().listening(identity, sidebar=True))
        self._open = True
        self._background.start(self._write())
        self._background.repeat(self._ping, every=PING_EVERY)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._open:
            return
        try:
            self._obey(orjson.loads(text_data or ""))
        except ValueError:
            await self._hang_up(MALFORMED)

    def _obey(self, command: Any) -> None:
        match command:
            case {"type": "pong", "sent": int(read)}:
                self._read = min(read, self._sent)
            case {"type": "follow", "conversation": None}:
                hub().follow(self._listener, None)
            case {"type": "follow", "conversation": str(conversation)} if isinstance(
                since := command.get("since"), int | None
            ):
                hub().follow(self._listener, UUID(conversation), since)
            case _:
                raise ValueError(command)

    async def _write(self) -> None:
        try:
            while notice := await self._listener.outbox.get():
                if self._sent - self._read > MAX_UNREAD_CHARACTERS:
                    break
                await self.send(notice.json)
                self._sent += len(notice.json)
                if self._sent - self._pinged > PING_AFTER_CHARACTERS:
                    await self._ping()
        except Exception:  # Pings alone would make a socket that delivers nothing look alive.
            logger.exception("Could not write to a socket")
        await self._hang_up(RECONNECT)

    async def _ping(self) -> None:
        if self._open:
            self._pinged = self._sent
            await self.send(f'{{"type":"ping","sent":{self._sent}}}')

    async def _hang_up(self, code: int) -> None:
        if self._open:
            self._open = False
            self._exits.close()
            await self.close(code)
