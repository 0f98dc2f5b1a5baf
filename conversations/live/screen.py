"""The WebSocket that carries a sandbox's screen, as VNC. The sandbox's driver judges its input."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import closing
from uuid import UUID

from rest_framework.exceptions import APIException, Throttled

from conversations.live.access import until_shut_out
from conversations.live.identity import Identity, identify
from conversations.visibility import find_visible
from core.database import OUTAGES, database
from core.errors import RefusalError
from core.handover import Message, Receive, Send
from core.relay import NO_ACCESS, Payload, relay
from sandboxes import desktop
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import FRAME_BYTES

NO_SCREEN = 4409


async def screen(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    conversation = scope["url_route"]["kwargs"]["pk"]
    try:
        identity = await database(identify, scope)
        if (sandbox := await database(_sandbox, identity, conversation)) is None:
            return await _refuse(send, NO_ACCESS)
        connection = await desktop.view(sandbox, identity.user)
    except (RefusalError, Throttled, *OUTAGES):
        return await _refuse(send, NO_SCREEN)
    except APIException:
        return await _refuse(send, NO_ACCESS)
    loop = asyncio.get_running_loop()

    async def pictures() -> AsyncIterator[bytes]:
        while data := await loop.sock_recv(connection, FRAME_BYTES):
            yield data

    async def deliver(payload: Payload) -> None:
        if isinstance(payload, bytes):
            await loop.sock_sendall(connection, payload)

    with closing(connection):
        until = until_shut_out(identity, conversation)
        await relay(receive, send, outgoing=pictures(), deliver=deliver, until=until)


def _sandbox(identity: Identity, conversation_id: UUID) -> Sandbox | None:
    conversation = find_visible(identity.user, conversation_id)
    return conversation.sandbox if conversation else None


async def _refuse(send: Send, code: int) -> None:
    await send({"type": "websocket.accept"})  # A browser cannot tell why a handshake was refused.
    await send({"type": "websocket.close", "code": code})
