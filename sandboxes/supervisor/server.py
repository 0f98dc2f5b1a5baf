"""Answers requests, remembers each job by its id, and ends the sandbox when it is idle.

It has one thread and no asyncio: it forks for each job, and there is one in every sandbox.
"""

import os
import selectors
import socket
import time
from contextlib import suppress

from sandboxes.supervisor.background import BackgroundCommand
from sandboxes.supervisor.desktop.door import Door
from sandboxes.supervisor.handover import Handover
from sandboxes.supervisor.jobs import Command, FileJob, Job, Transfer, answer
from sandboxes.supervisor.protocol import STDIO, TRANSFERS, TUNNELS, Message, decode, failure

PEER_SECONDS = 5


class Server:
    def __init__(self, listener: socket.socket, *, idle_seconds: float) -> None:
        self._listener = listener
        self._idle_seconds = idle_seconds
        self._boot = os.urandom(16).hex()
        self._jobs: dict[str, Job | None] = {}  # None: stopped before it began.
        self._running: list[Job] = []
        self._selector = selectors.DefaultSelector()
        self._selector.register(listener, selectors.EVENT_READ, self._accept)
        self._handover = Handover(self._selector, self._note)
        self._desktop = Door(self._selector)
        self._last_used = time.monotonic()

    def serve(self) -> None:
        """Return once idle. As this is pid 1, the kernel then kills whatever is left."""
        while True:
            idle_at = self._last_used + self._idle_seconds
            until = min((job.deadline for job in self._running), default=idle_at)
            for key, _ in self._selector.select(until - time.monotonic()):
                # An earlier callback of this round may have closed this one's pipe.
                if self._selector.get_map().get(key.fd) is key:
                    key.data()
            now = time.monotonic()
            for job in self._running:
                self._last_used = now
                if now >= job.deadline:
                    job.expire()
            self._running = [job for job in self._running if not job.ended]
            if now >= self._last_used + self._idle_seconds:
                return

    def _accept(self) -> None:
        connection, _ = self._listener.accept()
        connection.settimeout(PEER_SECONDS)
        descriptors: list[int] = []
        try:
            _, descriptors, _, _ = socket.recv_fds(connection, 1, 2)
            with connection.makefile("rb") as stream:
                request = decode(stream.readline())
        except OSError:
            connection.close()  # The host died; its client will ask again.
        else:
            self._handle(connection, request, descriptors)
        for descriptor in descriptors:
            with suppress(OSError):
                os.close(descriptor)
        self._last_used = time.monotonic()

    def _handle(self, connection: socket.socket, request: Message, descriptors: list[int]) -> None:
        if request.get("boot", self._boot) != self._boot:
            return answer(connection, failure("restarted"))
        if request["op"] == "wake":
            return answer(connection, {"value": self._boot})
        if request["op"] == "handover":
            return self._handover.give(connection, self._boot)
        if request["op"] == "desktop":
            return self._desktop.admit(connection, request)
        if request["op"] == "stop":
            if (job := self._jobs.setdefault(request["id"], None)) is None:
                return answer(connection, {"value": None})
            job.stop()
            return job.attach(connection, request)
        if request["op"] in (STDIO, *TRANSFERS, *TUNNELS):
            self._running.append(transfer := Transfer(self._selector))
            return transfer.attach(connection, request)
        try:
            job = self._find_or_start(request, descriptors)
        except OSError as error:
            message = f"The sandbox could not start this: {error.strerror}."
            return answer(connection, failure("refused", message))
        if job is None:
            return answer(connection, failure("refused", "This was stopped before it began."))
        job.attach(connection, request)

    def _note(self, note: str) -> None:
        """Which command made a connection is not known, so all that are running are told."""
        self._desktop.note(note)
        for job in self._running:
            if isinstance(job, Command):
                job.note(note)

    def _find_or_start(self, request: Message, descriptors: list[int]) -> Job | None:
        if request.get("id") in self._jobs:
            return self._jobs[request["id"]]
        job: Job
        if request.get("background"):
            log, result = descriptors
            job = BackgroundCommand(self._selector, request, log=log, result=result)
        elif request["op"] == "run":
            job = Command(self._selector, request, log=descriptors[0])
        else:
            job = FileJob(self._selector, request)
        self._running.append(job)
        if "id" in request:
            self._jobs[request["id"]] = job
        return job
