"""Gives the host what it needs to serve and watch this sandbox, and takes its notes."""

import os
import selectors
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sandboxes.supervisor import outlet

MEASURED = ("/proc", "/tmp", "/dev/shm", "/run")


class Handover:
    def __init__(self, selector: selectors.BaseSelector, note: Callable[[str], None]) -> None:
        self._selector, self._note = selector, note
        folders = [os.open(path, os.O_RDONLY | os.O_DIRECTORY) for path in MEASURED]
        self._descriptors = [outlet.listen().detach(), *folders]

    def give(self, host: socket.socket, boot: str) -> None:
        """The connection stays open, so each side learns when the other has gone."""
        self._selector.register(host, selectors.EVENT_READ, partial(self._read, host, bytearray()))
        with suppress(OSError):
            socket.send_fds(host, [boot.encode()], self._descriptors)

    def _read(self, host: socket.socket, unread: bytearray) -> None:
        data = b""
        with suppress(OSError):
            data = host.recv(65536)
        if not data:
            self._selector.unregister(host)
            return host.close()
        *lines, unread[:] = (unread + data).split(b"\n")
        for line in lines:
            self._note(line.decode())
