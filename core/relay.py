"""Joins a WebSocket to some other stream, at the pace of the slower side.

The launcher's Daphne honours what this adds to ASGI: on a socket accepted as `paced`, sending
waits until the client has room, and nothing is read from the client between HOLD and RELEASE.
"""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from core.handover import STALL_SECONDS, Receive, Send

HOLD, RELEASE = "websocket.hold", "websocket.release"
NORMAL, NO_ACCESS = 1000, 4403

Payload = bytes | str


async def relay(
    receive: Receive,
    send: Send,
    *,
    outgoing: AsyncIterable[Payload],
    deliver: Callable[[Payload], Awaitable[None]],
    until: Coroutine[Any, Any, None],
    subprotocol: str | None = None,
) -> None:
    """Accept the socket, send it `outgoing`, and `deliver` what it says, until either side ends.

    If `until` returns first, the socket is closed with NO_ACCESS.
    """

    async def down() -> None:
        with suppress(OSError):
            async for payload in outgoing:
                kind = "text" if isinstance(payload, str) else "bytes"
                async with asyncio.timeout(STALL_SECONDS):
                    await send({"type": "websocket.send", kind: payload})

    async def up() -> None:
        with suppress(OSError):
            while (message := await receive())["type"] != "websocket.disconnect":
                if payload := message.get("bytes") or message.get("text"):
                    await send({"type": HOLD})
                    async with asyncio.timeout(STALL_SECONDS):
                        await deliver(payload)
                    await send({"type": RELEASE})

    await send({"type": "websocket.accept", "subprotocol": subprotocol, "paced": True})
    shut_out = await first_of(until, down(), up()) == 0
    await send({"type": RELEASE})
    await send({"type": "websocket.close", "code": NO_ACCESS if shut_out else NORMAL})


async def first_of(*works: Coroutine[Any, Any, None]) -> int:
    """Run them until one ends, cancel the rest, and return that one's position."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in done:
        task.result()
    return min(map(tasks.index, done))
