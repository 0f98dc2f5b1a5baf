"""Passes bytes from one connection to another, at the pace of the slower."""

import asyncio
from contextlib import suppress

from sandboxes.supervisor.protocol import FRAME_BYTES

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def pipe(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    while data := await source.read(FRAME_BYTES):
        target.write(data)
        await target.drain()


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
        await pipe(reader, writer)
    with suppress(OSError):
        writer.write_eof()
