"""Starts the X server, and stands between it and everything that would use it.

Its two sockets are unlinked as soon as they exist, and kept as descriptors that only the driver
has. Programs get the display from a relay, which holds a command's bytes during a take-over.
"""

import asyncio
import os
import socket
import struct
from collections.abc import Coroutine
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sandboxes.supervisor.desktop import programs
from sandboxes.supervisor.desktop.control import Control
from sandboxes.supervisor.desktop.programs import Stream
from sandboxes.supervisor.protocol import FRAME_BYTES

WIDTH, HEIGHT = 1024, 900
SOCKETS = Path("/tmp/.X11-unix")
VNC_SOCKET = Path("/run/vnc")
SERVER = [
    *(":1", "-displayfd", "1", "-geometry", f"{WIDTH}x{HEIGHT}", "-depth", "24", "-noreset"),
    *("-nolisten", "tcp", "-nolisten", "local", "-rfbport", "-1", "-rfbunixpath", str(VNC_SOCKET)),
    *("-SecurityTypes", "None", "-AlwaysShared", "-AcceptSetDesktopSize=0", "-FrameRate", "24"),
    *("-SendCutText=0", "-AcceptCutText=0", "-desktop", "Sandbox"),
]
WINDOWS = ["--config-file", str(Path(__file__).with_name("openbox.xml")), "--startup", "echo"]
CREDENTIALS = struct.Struct("3i")


class Screen:
    def __init__(self, control: Control) -> None:
        self._control = control
        SOCKETS.mkdir(exist_ok=True)
        for stale in (SOCKETS / "X0", SOCKETS / "X1", VNC_SOCKET):
            stale.unlink(missing_ok=True)

    async def start(self) -> None:
        self.pid = await programs.start("TigerVNC", *SERVER)
        self._display, self._vnc = _hide(SOCKETS / "X1"), _hide(VNC_SOCKET)
        self._relay = await asyncio.start_unix_server(self._serve, SOCKETS / "X0")
        await programs.start("Openbox", *WINDOWS)

    async def view(self) -> Stream:
        return await asyncio.open_unix_connection(self._vnc)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError):
            gate = None if _is_ours(writer.get_extra_info("socket")) else self._control.free
            server = await asyncio.open_unix_connection(self._display)
            with closing(server[1]):
                await first_of(copy(reader, server[1], gate), copy(server[0], writer))


async def copy(
    source: asyncio.StreamReader, target: asyncio.StreamWriter, gate: asyncio.Event | None = None
) -> None:
    while data := await source.read(FRAME_BYTES):
        if gate:
            await gate.wait()
        target.write(data)
        await target.drain()


async def first_of(*works: Coroutine[Any, Any, Any]) -> Any:
    """Return what the first to finish does, and cancel the others."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()


def _hide(path: Path) -> str:
    descriptor = os.open(path, os.O_PATH)
    path.unlink()
    return f"/proc/self/fd/{descriptor}"


def _is_ours(connection: socket.socket) -> bool:
    """Only what the driver started is in its session: no process can join another's."""
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, CREDENTIALS.size)
    return os.getsid(CREDENTIALS.unpack(peer)[0]) == os.getpid()
