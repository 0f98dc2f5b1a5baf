"""Passes a transfer's bytes between a client and a supervisor, at the pace of the slower."""

import asyncio
from contextlib import suppress

from sandboxes.supervisor.protocol import FRAME_BYTES

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def splice(asker: Stream, supervisor: Stream) -> None:
    """Return once the supervisor has finished, or the asker has gone."""
    async with asyncio.TaskGroup() as group:
        up = group.create_task(_copy(asker, supervisor))
        down = group.create_task(_copy(supervisor, asker))
        down.add_done_callback(lambda _: up.cancel())


async def _copy(source: Stream, target: Stream) -> None:
    reader, writer = source[0], target[1]
    # The limit that lets a line be long would let twice as much wait here.
    reader._limit = FRAME_BYTES  # type: ignore[attr-defined]
    with suppress(OSError):
        while data := await reader.read(FRAME_BYTES):
            writer.write(data)
            await writer.drain()
    with suppress(OSError):
        writer.write_eof()
