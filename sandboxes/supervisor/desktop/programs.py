"""Finds and starts the desktop's programs, which come from the machine's own packages."""

import asyncio
import os
import signal
import socket
from collections.abc import Mapping, Sequence
from contextlib import closing

from sandboxes.supervisor.protocol import HOME, RefusedError

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]

START_SECONDS = 60
# The `chromium` on the PATH is a script that needs parts of /etc which a sandbox does not have.
PLACES = {
    "Chromium": ["/usr/lib/chromium/chromium", "/usr/lib64/chromium-browser/chromium-browser"],
    "TigerVNC": ["/usr/bin/Xtigervnc", "/usr/bin/Xvnc"],
    "Openbox": ["/usr/bin/openbox"],
}
ENVIRONMENT = {"HOME": HOME, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "DISPLAY": ":0"}


def missing() -> list[str]:
    return [name for name in PLACES if not _find(name)]


def spawn(name: str, arguments: Sequence[str], descriptors: Mapping[int, int]) -> int:
    """Start a program with these descriptors, by the numbers that it will know them by."""
    if not (path := _find(name)):
        raise RefusedError(f"{name} is not installed on this server.")
    quiet = (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)
    given = [(os.POSIX_SPAWN_DUP2, ours, theirs) for theirs, ours in descriptors.items()]
    return os.posix_spawn(
        path,
        [path, *arguments],
        ENVIRONMENT,
        file_actions=[*given, quiet],
        setsigdef=signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP},
    )


async def start(name: str, *arguments: str) -> int:
    """Start a program that prints a line once it is ready, and return its pid then."""
    ours, theirs = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=ours)
    with closing(writer):
        with theirs:
            pid = spawn(name, arguments, {1: theirs.fileno()})
        if not await asyncio.wait_for(reader.readline(), START_SECONDS):
            raise RefusedError(f"{name} could not start in the sandbox.")
    return pid


def _find(name: str) -> str | None:
    return next((path for path in PLACES[name] if os.access(path, os.X_OK)), None)
