"""Commands and file operations: each runs in a child, and any number of askers wait for it."""

import os
import selectors
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sandboxes.supervisor import files, keeper, processes, stdio, transfers, tunnels
from sandboxes.supervisor.output import Output
from sandboxes.supervisor.protocol import (
    STDIO,
    TUNNELS,
    Ending,
    Finished,
    Message,
    decode,
    encode,
    failure,
)

FILE_SECONDS = 30
TRANSFER_SECONDS = 24 * 3600
MAX_NOTES = 5
PIPE_BYTES = 1024 * 1024  # The most that a pipe can hold, so one read empties it.


def answer(connection: socket.socket, reply: Message) -> None:
    # An asker that has gone will ask again, and the result is kept.
    with connection, suppress(OSError):
        connection.sendall(encode(reply))


class Job(ABC):
    def __init__(self, selector: selectors.BaseSelector, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.ended = False
        self._selector = selector
        self._askers: list[tuple[socket.socket, int]] = []

    def attach(self, connection: socket.socket, request: Message) -> None:
        """Answer on `connection` when the job ends, or now if it has."""
        self._askers.append((connection, request.get("room", 0)))
        if self.ended:
            self._end()

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def expire(self) -> None: ...

    @abstractmethod
    def _reply(self, room: int) -> Message: ...

    def _end(self) -> None:
        self.ended = True
        while self._askers:
            connection, room = self._askers.pop()
            answer(connection, self._reply(room))

    def _watch(self, pipe: int, take: Callable[[bytes], None]) -> Callable[[], None]:
        """Give `take` what comes from the pipe, then b"". The function returned looks at once."""
        is_open = True

        def pump() -> None:
            nonlocal is_open
            if not is_open:
                return
            with suppress(BlockingIOError):
                if not (data := os.read(pipe, PIPE_BYTES)):
                    is_open = False
                    self._selector.unregister(pipe)
                    os.close(pipe)
                take(data)

        os.set_blocking(pipe, False)
        self._selector.register(pipe, selectors.EVENT_READ, pump)
        return pump


class Command(Job):
    """It ends when its shell does. What it left in the background goes on, and so does its log."""

    def __init__(self, selector: selectors.BaseSelector, request: Message, *, log: int) -> None:
        super().__init__(selector, request["timeout"])
        self._keeper = processes.Child(self._work(request), pipes=2)
        output, status = self._keeper.pipes
        self._output = Output(request["id"], os.dup(log))
        self._drain = self._watch(output, self._output.add)
        self._check_status = self._watch(status, self._take_status)
        self._ending: Ending = "exited"
        self._code: int | None = None
        self._notes: list[str] = []

    def note(self, note: str) -> None:
        """Have this end the output, where no excerpt leaves it out."""
        if note not in self._notes and len(self._notes) < MAX_NOTES:
            self._notes.append(note)

    def stop(self) -> None:
        self._kill("stopped")

    def expire(self) -> None:
        self._kill("timed_out")

    def _work(self, request: Message) -> Callable[..., None]:
        return partial(keeper.keep, request["command"], request["variables"])

    def _kill(self, ending: Ending) -> None:
        self._check_status()  # It may have just finished, which is then the truth.
        self._keeper.kill()
        self._finish(ending)

    def _take_status(self, data: bytes) -> None:
        if data:
            self._finish("exited", code=data[0])
        else:
            self._keeper.release()
            self._finish("killed")

    def _finish(self, ending: Ending, code: int | None = None) -> None:
        if not self.ended:
            self._drain()
            self._output.seal(self._notes)
            self._ending, self._code = ending, code
            self._end()

    def _reply(self, room: int) -> Message:
        head, omitted, tail = self._output.excerpt(room)
        finished = Finished(
            ending=self._ending,
            code=self._code,
            head=head,
            omitted=omitted,
            tail=tail,
            log=self._output.path,
        )
        return {"value": finished}


class FileJob(Job):
    """A child does it, so no path can block the supervisor or name one of its descriptors."""

    def __init__(self, selector: selectors.BaseSelector, request: Message) -> None:
        super().__init__(selector, FILE_SECONDS)
        self._worker = processes.Child(partial(files.perform, request), pipes=1)
        self._received = bytearray()
        self._failure = "The operation was killed before it could report. Check the file."
        self._watch(self._worker.pipes[0], self._take)

    def stop(self) -> None:
        """It takes a moment, and only its result can say whether the file has changed."""

    def expire(self) -> None:
        self._failure = f"Gave up after {FILE_SECONDS} seconds. Narrow the request, or use bash."
        self._worker.kill()
        self._end()

    def _take(self, data: bytes) -> None:
        self._received += data
        if not data:
            self._end()
            self._worker.release()

    def _reply(self, room: int) -> Message:
        try:
            return decode(bytes(self._received))
        except ConnectionError:
            return failure("refused", self._failure)


class Transfer(Job):
    """A child takes over the asker's connection, so the bytes never pass through pid 1."""

    def __init__(self, selector: selectors.BaseSelector) -> None:
        super().__init__(selector, TRANSFER_SECONDS)
        self._worker: processes.Child | None = None

    def attach(self, connection: socket.socket, request: Message) -> None:
        perform = tunnels.perform if request["op"] in TUNNELS else transfers.perform
        work = partial(stdio.perform if request["op"] == STDIO else perform, request, connection)
        try:
            self._worker = processes.Child(work, pipes=1, keep=connection.fileno())
        except OSError as error:
            self._failure = f"The sandbox could not start this: {error.strerror}."
            self.ended = True
            super().attach(connection, request)
        else:
            connection.close()
            self._watch(self._worker.pipes[0], self._take)

    def stop(self) -> None:
        if self._worker:
            self._worker.kill()
        self._end()

    expire = stop

    def _take(self, data: bytes) -> None:
        if self._worker and not data:
            self._worker.release()
            self._end()

    def _reply(self, room: int) -> Message:
        return failure("unavailable", self._failure)
