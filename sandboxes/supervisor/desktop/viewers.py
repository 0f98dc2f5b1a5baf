"""Passes on what a VNC viewer says, a whole message at a time, and its input only with control."""

import asyncio
import struct
from contextlib import suppress

from sandboxes.supervisor.desktop.control import Control, Person

VERSION = b"RFB 003.008\n"
NO_PASSWORD, SHARED = b"\1", b"\1"
PIXEL_FORMAT, ENCODINGS, UPDATE, KEY, POINTER, CLIPBOARD = 0, 2, 3, 4, 5, 6
SIZES = {PIXEL_FORMAT: 19, ENCODINGS: 3, UPDATE: 9, KEY: 7, POINTER: 5, CLIPBOARD: 7}
MAX_CLIPBOARD_BYTES, MAX_HELD = 1024 * 1024, 256
# Pictures, their quality and the pointer's shape. Any other extension would add kinds of message,
# or let the server send pictures that were not asked for.
KNOWN = {0, 1, 5, 7, 16, -224, -239, *range(-32, -22), *range(-256, -246)}


async def pass_on(
    viewer: asyncio.StreamReader, server: asyncio.StreamWriter, control: Control, person: Person
) -> None:
    """Return when the viewer leaves, or says something that is not understood."""
    releases: dict[bytes, bytes] = {}  # What would let go of each key or button that is down.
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
            elif kind not in (KEY, POINTER):
                server.write(message)
            elif control.admits(person):
                server.write(message)
                held = message[4:] if kind == KEY else b"pointer"
                releases.pop(held, None)
                if message[1] and len(releases) < MAX_HELD:
                    releases[held] = bytes([kind, 0]) + message[2:]
            while releases and not control.is_held_by(person):  # Or a key would repeat for ever.
                server.write(releases.popitem()[1])
            await server.drain()


def _known(asked: bytes) -> bytes:
    kept = [number for (number,) in struct.iter_unpack("!i", asked) if number in KNOWN]
    return struct.pack(f"!BxH{len(kept)}i", ENCODINGS, len(kept), *kept)
