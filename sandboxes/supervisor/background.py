"""A command that nobody has to wait for. Its result is saved where it outlives the sandbox."""

import os
import selectors
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sandboxes.supervisor import monitor
from sandboxes.supervisor.jobs import Command, answer
from sandboxes.supervisor.protocol import Message, encode


class BackgroundCommand(Command):
    def __init__(
        self, selector: selectors.BaseSelector, request: Message, *, log: int, result: int
    ) -> None:
        super().__init__(selector, request, log=log)
        self._room = request["room"]
        self._result: int | None = os.dup(result)

    def attach(self, connection: socket.socket, request: Message) -> None:
        if request.get("detach"):
            return answer(connection, {"value": None})
        return super().attach(connection, request)

    def _work(self, request: Message) -> Callable[..., None]:
        if not request["until"]:
            return super()._work(request)
        return partial(monitor.keep_until, *(request[k] for k in ("until", "command", "variables")))

    def _take_status(self, data: bytes) -> None:
        if data == monitor.MATCHED:
            return self._finish("matched")
        return super()._take_status(data)

    def _end(self) -> None:
        if self._result is not None:
            self._keeper.kill()  # What it left behind would have no deadline.
            with suppress(OSError):  # With a full disk, askers can still be told.
                os.write(self._result, encode(self._reply(self._room)))
            os.close(self._result)
            self._result = None
        super()._end()
