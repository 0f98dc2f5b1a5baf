"""Passes on what a VNC viewer says, a whole message at a time, and its input only with control."""

import asyncio
import struct
from collections.abc import Callable
from contextlib import suppress

VERSION = b"RFB 003.008\n"
NO_PASSWORD, SHARED = b"\1", b"\1"
PIXEL_FORMAT, ENCODINGS, UPDATE, KEY, POINTER, CLIPBOARD = 0, 2, 3, 4, 5, 6
SIZES = {PIXEL_FORMAT: 19, ENCODINGS: 3, UPDATE: 9, KEY: 7, POINTER: 5, CLIPBOARD: 7}
MAX_CLIPBOARD_BYTES = 1024 * 1024
# Pictures, their quality and the pointer's shape. Any other extension would add kinds of message,
# or let the server send pictures that were not asked for.
KNOWN = {0, 1, 5, 7, 16, -224, -239, *range(-32, -22), *range(-256, -246)}


async def pass_on(
    viewer: asyncio.StreamReader, server: asyncio.StreamWriter, admitted: Callable[[], bool]
) -> None:
    """Return when the viewer leaves, or says something that is not understood."""
    with suppress(asyncio.IncompleteReadError):
        for expected in (VERSION, NO_PASSWORD):
            if await viewer.readexactly(len(expected)) != expected:
                return
            server.write(expected)
        await viewer.readexactly(1)
        server.write(SHARED)
        while (kind := (await viewer.readexactly(1))[0]) in SIZES:
            message = bytes([kind]) + await viewer.readexactly(SIZES[kind])
            if kind == ENCODINGS:
                server.write(_known(await viewer.readexactly(4 * int.from_bytes(message[2:]))))
            elif kind == CLIPBOARD:
                if (size := int.from_bytes(message[4:])) > MAX_CLIPBOARD_BYTES:
                    return
                await viewer.readexactly(size)
            elif kind not in (KEY, POINTER) or admitted():
                server.write(message)
            await server.drain()


def _known(asked: bytes) -> bytes:
    kept = [number for (number,) in struct.iter_unpack("!i", asked) if number in KNOWN]
    return struct.pack(f"!BxH{len(kept)}i", ENCODINGS, len(kept), *kept)
