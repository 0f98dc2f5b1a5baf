"""The sandbox host: starts sandboxes on demand and relays requests to them.

It keeps nothing that matters in memory, so it can be killed at any moment.
"""

import argparse
import asyncio
import fcntl
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from core import home
from core.errors import RefusalError
from sandboxes import bubblewrap, erasers, records, toolbox
from sandboxes.carriers import Carriers
from sandboxes.client import HOST_SOCKET
from sandboxes.clones import Clones
from sandboxes.copies import Copies
from sandboxes.instances import Instance, stop_all
from sandboxes.network.rules import Rulebook
from sandboxes.recorders import Recorders
from sandboxes.splicing import Stream, splice
from sandboxes.supervisor.protocol import (
    MAX_MESSAGE_BYTES,
    TUNNELS,
    Message,
    RefusedError,
    decode,
    encode,
    failure,
)
from sandboxes.wardens import Wardens, why_stopped

__all__ = ["main", "serve", "stop_all"]

IDLE_SECONDS = 600.0
TRIES = 3


class Host:
    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._works = False
        self._toolbox: Path | None = None
        self._copies = Copies()
        self._recorders = Recorders(idle_seconds)
        rulebook = Rulebook()
        self._clones, self._wardens = Clones(rulebook), Wardens(rulebook)
        self._carriers = Carriers(rulebook)
        self._children: list[subprocess.Popen[bytes]] = []
        self._serving: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        loop, ending = asyncio.get_running_loop(), asyncio.Event()
        loop.add_signal_handler(signal.SIGCHLD, self._reap)
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, ending.set)
        self._wardens.resume()
        server = await asyncio.start_unix_server(
            self._serve, HOST_SOCKET, limit=MAX_MESSAGE_BYTES, backlog=socket.SOMAXCONN
        )
        with closing(server):
            await ending.wait()

    def _reap(self) -> None:
        self._children = [child for child in self._children if child.poll() is None]

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if task := asyncio.current_task():  # Once the asker has gone, nothing else holds it.
            self._serving.add(task)
            task.add_done_callback(self._serving.discard)
        # Python 3.11 logs a traceback for a connection's task that ends by being cancelled.
        with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
            line = await reader.readline()
            request = decode(line)
            try:
                reply = await self._answer(request, line, (reader, writer))
            except RefusedError as refusal:
                reply = failure("refused", str(refusal))
            except RefusalError as refusal:
                reply = failure("unavailable", refusal.message)
            except (OSError, ValueError) as error:
                reply = failure("unavailable", f"The sandbox could not be used: {error}")
            if reply:
                writer.write(encode(reply))
            await writer.drain()

    async def _answer(self, request: Message, line: bytes, asker: Stream) -> Message | None:
        if request["op"] == "problem":
            return {"value": await self._problem()}
        instance = Instance(
            request["key"], request.get("folder", ""), request.get("workspace_id", "")
        )
        if read := records.OPERATIONS.get(request["op"]):
            return read(instance, request)
        if request["op"] == "pause":
            await asyncio.to_thread(instance.end)
            return {"value": None}
        if request["op"] == "erase":
            await self._erase(instance, request["keep"])
            return {"value": None}
        if request["op"] == "erase_logs":
            await erasers.erase_logs(instance, request["ids"])
            return {"value": None}
        if request["op"] == "copy":
            await self._copies.begin(Instance(request["source"]), instance)
            return {"value": None}
        await self._copies.finished(instance)
        if request["op"] == "recorder":
            return await self._recorders.ask(instance, await self._tools(), line)
        if request["op"] == "clone":
            await self._clones.clone(instance, await self._tools(), request)
            return {"value": None}
        if request["op"] == "carry":
            tips = await self._carriers.carry(instance, await self._tools(), request, asker[0])
            return {"value": tips}
        reply = await self._pass_on(instance, request, line, asker)
        if reply and reply.get("error") == "restarted":
            return failure("restarted", why_stopped(instance, request["boot"]))
        return reply

    async def _erase(self, instance: Instance, keep: list[str]) -> None:
        if self._clones.is_under_way(instance):
            raise RefusedError("A repository is still being cloned into the sandbox.")
        if self._carriers.turn(instance).locked():
            raise RefusedError("A fetch or a push is still under way.")
        if instance.folder.exists():
            await self._copies.finished_with(instance)
            self._recorders.end(instance)
            await erasers.erase(instance, keep)

    async def _pass_on(
        self, instance: Instance, request: Message, line: bytes, asker: Stream
    ) -> Message | None:
        # A sandbox may be killed, or pause, as we speak to it. Asking again is always safe.
        for _ in range(TRIES):
            await self._wardens.ready(instance)
            connection = instance.connect()
            if connection is None and "boot" in request:
                return failure("restarted")
            if connection is None and request["op"] in (*TUNNELS, "desktop"):
                return failure("refused", "The sandbox is not running.") | {"code": "paused"}
            if connection := connection or await self._start(instance):
                with connection, suppress(ConnectionError):
                    with self._wardens.watching(instance):
                        reply = await _relay(instance, connection, request, line, asker)
                    filled = "boot" in request and await self._wardens.stop_if_full(instance)
                    return failure("restarted") if filled else reply
        cause = instance.last_words() or "it gave no reason"
        return failure("unavailable", f"The sandbox stops as soon as it starts ({cause}).")

    async def _start(self, instance: Instance) -> socket.socket | None:
        tools = await self._tools()
        # Nothing is awaited between looking and starting, so one key never gets two sandboxes.
        if connection := instance.connect():
            return connection
        self._children.append(instance.start(tools, idle_seconds=self._idle_seconds))
        await self._wardens.ready(instance, new=True)
        return instance.connect()

    async def _tools(self) -> Path:
        """Return the toolbox, or refuse if no sandbox can run here."""
        if problem := await self._problem():
            raise RefusalError("no_sandbox", problem)
        self._toolbox = self._toolbox or await asyncio.to_thread(toolbox.prepare)
        return self._toolbox

    async def _problem(self) -> str:
        """Only success is remembered, so that a fix needs no restart."""
        problem = "" if self._works else await asyncio.to_thread(bubblewrap.problem)
        self._works = not problem
        return problem


async def _relay(
    instance: Instance, connection: socket.socket, request: Message, line: bytes, asker: Stream
) -> Message | None:
    """Return the supervisor's reply, or None if frames followed it and all has been passed on."""
    logs = [instance.open_log(request["id"])] if request["op"] == "run" else []
    if request.get("background"):
        logs.append(instance.open_log(request["id"], "json"))
    try:
        socket.send_fds(connection, [b"\0"], logs)
    finally:
        for log in logs:
            os.close(log)
    reader, writer = await asyncio.open_unix_connection(sock=connection, limit=MAX_MESSAGE_BYTES)
    try:
        writer.write(line)
        reply = decode(await reader.readline())
        if not reply.get("frames"):
            return reply
        asker[1].write(encode(reply))
        await splice(asker, (reader, writer))
        return None
    finally:
        writer.transport.abort()  # `close` would go on writing after the caller closes the socket.


def serve(idle_seconds: float = IDLE_SECONDS) -> None:
    """Serve until told to end. Sandboxes are left running, for the next host to find."""
    home.create()
    with HOST_SOCKET.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("A sandbox host is already running for this home.")
        asyncio.run(Host(idle_seconds).run())


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the sandbox host.")
    parser.add_argument(
        "--idle", type=float, default=IDLE_SECONDS, help="seconds until an unused sandbox pauses"
    )
    serve(parser.parse_args().idle)


if __name__ == "__main__":
    main()
