"""The supervisor's side: starts the driver when it is needed, and hands it each connection.

The driver listens nowhere, so commands have no way to ask it anything.
"""

import os
import selectors
import socket
from contextlib import suppress
from functools import partial

from sandboxes.supervisor import processes
from sandboxes.supervisor.jobs import answer
from sandboxes.supervisor.protocol import Message, encode, failure

STARTERS = ("start", "act")
CUT_OFF = "The browser was cut off during this action. Read the page to see what happened."


class Door:
    def __init__(self, selector: selectors.BaseSelector) -> None:
        self._selector = selector
        self._driver: socket.socket | None = None
        self._begun: set[str] = set()

    def admit(self, connection: socket.socket, request: Message) -> None:
        if "id" in request:
            if request["id"] in self._begun:  # Clients and the host ask again after a break.
                return answer(connection, failure("unavailable", CUT_OFF))
            self._begun.add(request["id"])
        if self._driver is None and request["do"] not in STARTERS:
            return answer(connection, failure("refused", "It is off.") | {"code": "paused"})
        try:
            socket.send_fds(self._driver or self._start(), [encode(request)], [connection.fileno()])
        except OSError as error:
            message = f"The desktop could not take this: {error.strerror}."
            answer(connection, failure("refused", message) | {"code": "desktop_failed"})
        connection.close()

    def note(self, note: str) -> None:
        if self._driver:
            with suppress(OSError):
                self._driver.send(encode({"note": note}))

    def _start(self) -> socket.socket:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            child = processes.Child(partial(_drive, theirs), pipes=1, keep=theirs.fileno())
        ours.setblocking(False)
        self._selector.register(child.pipes[0], selectors.EVENT_READ, partial(self._ended, child))
        self._driver = ours
        return ours

    def _ended(self, child: processes.Child) -> None:
        self._selector.unregister(child.pipes[0])
        os.close(child.pipes[0])
        child.release()
        if self._driver:
            self._driver.close()
        self._driver = None


def _drive(door: socket.socket, _alive: int) -> None:
    # Imported after the fork, so that a sandbox with no desktop pays nothing for asyncio.
    from sandboxes.supervisor.desktop.driver import drive

    drive(door)
