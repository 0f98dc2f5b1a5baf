"""Attends each running sandbox: serves its proxy, and stops it if it goes over a limit."""

import asyncio
import json
import logging
import os
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    nullcontext,
    suppress,
)
from functools import partial
from typing import TypeVar

from sandboxes import limits, records
from sandboxes.disk import Disk
from sandboxes.instances import Instance, started
from sandboxes.network.proxy import Proxy
from sandboxes.network.rules import Rulebook
from sandboxes.supervisor.handover import MEASURED
from sandboxes.supervisor.protocol import encode

logger = logging.getLogger(__name__)

T = TypeVar("T")

WATCH_SECONDS, TRIM_SECONDS = 0.2, 5
FIRST_COUNT_SECONDS = 2
REMEMBERED_STOPS = 20
FULL = (
    f"its files take more than {limits.megabytes(limits.DISK)} of disk. "
    "Delete some in /workspace or the home folder before writing more"
)
# Slow look-ups and long copies can take all of the loop's own threads.
_threads = ThreadPoolExecutor(8, "warden")


class Warden:
    """It lasts as long as one boot of the sandbox, or as the host."""

    def __init__(self, instance: Instance, supervisor: socket.socket, rulebook: Rulebook) -> None:
        self._instance, self._supervisor = instance, supervisor
        self._proxy = Proxy(partial(rulebook.read, instance.workspace_id), self._tell)
        self._disk = Disk(instance)
        self._boot = ""
        self._full = False
        self._requests = 0
        self._stirred = asyncio.Event()
        self.counted = asyncio.create_task(self._disk.begin())
        self.task = asyncio.create_task(self._attend())

    @contextmanager
    def request(self) -> Iterator[None]:
        """Keep watch during a request, as nothing else can stir an idle sandbox."""
        self._requests += 1
        self._stirred.set()
        try:
            yield
        finally:
            self._requests -= 1

    async def stop_if_full(self, *, at_once: bool) -> bool:
        with suppress(OSError):  # Its folder has been removed.
            if await self._disk.has_outgrown(at_once=at_once):
                self._full = True  # The next count sees no growth, but its command must be told.
        if self._full:
            await self._stop(FULL)
        return self._full

    async def _attend(self) -> None:
        with self._supervisor, ExitStack() as stack:
            if not (descriptors := await self._take_over()):
                return
            listener, proc, *scratch = descriptors
            for folder in (proc, *scratch):
                stack.callback(os.close, folder)
            self._stirred.set()
            duties = [
                asyncio.create_task(duty)
                for duty in (
                    self._proxy.serve(stack.enter_context(socket.socket(fileno=listener))),
                    self._watch(proc, scratch),
                    _readable(self._supervisor),  # It says nothing more, so this is its end.
                )
            ]
            try:
                await asyncio.wait(duties, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for duty in duties:
                    duty.cancel()
                for fault in await asyncio.gather(*duties, return_exceptions=True):
                    if isinstance(fault, Exception):
                        logger.error("Lost watch of %s", self._instance.key, exc_info=fault)

    async def _take_over(self) -> list[int]:
        with suppress(OSError):
            self._supervisor.sendall(b"\0" + encode({"op": "handover"}))
            await _readable(self._supervisor)
            boot, descriptors, _, _ = socket.recv_fds(self._supervisor, 64, 1 + len(MEASURED))
            self._boot = boot.decode()
            return descriptors
        return []

    async def _watch(self, proc: int, scratch: list[int]) -> None:
        # A long count of files must not hold up the watch on memory.
        counting: asyncio.Task[object] = self.counted
        trim_at = 0.0
        while await self._stirred.wait():
            await asyncio.sleep(WATCH_SECONDS)
            pids = limits.processes(proc)
            if pids and (excess := await _aside(limits.excess, proc, pids, scratch)):
                return await self._stop(excess)
            if counting.done():
                counting = asyncio.create_task(self.stop_if_full(at_once=False))
            if time.monotonic() > trim_at:
                await _aside(records.trim_logs, self._instance)
                trim_at = time.monotonic() + TRIM_SECONDS
            if not (limits.processes(proc) or self._requests):
                self._stirred.clear()

    async def _stop(self, excess: str) -> None:
        reason = f"The sandbox was stopped because {excess}. The next command starts it again."
        stops = [*_stops(self._instance).items(), (self._boot, reason)][-REMEMBERED_STOPS:]
        with suppress(OSError):  # A full disk must not save it.
            (self._instance.folder / "stops.json").write_text(json.dumps(dict(stops)))
        if not self.task.done():
            await _aside(self._instance.end)

    def _tell(self, note: str) -> None:
        with suppress(OSError):
            self._supervisor.send(f"{note}\n".encode())


class Wardens:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._wardens: dict[str, Warden] = {}

    def resume(self) -> None:
        """Attend the sandboxes that an earlier host left running."""
        for instance in started():
            with suppress(OSError):
                self._attend(instance)

    async def ready(self, instance: Instance, *, new: bool = False) -> None:
        """See that a running sandbox is attended, and that a linked folder's size is known."""
        warden = self._attend(instance, new=new)
        if warden and instance.is_linked and new:
            await asyncio.wait([warden.counted], timeout=FIRST_COUNT_SECONDS)

    def watching(self, instance: Instance) -> AbstractContextManager[None]:
        warden = self._wardens.get(instance.key)
        return warden.request() if warden else nullcontext()

    async def stop_if_full(self, instance: Instance) -> bool:
        """A quick command can fill the disk between two looks, and it is the one to be told."""
        warden = self._wardens.get(instance.key)
        return warden is not None and await warden.stop_if_full(at_once=True)

    def _attend(self, instance: Instance, *, new: bool = False) -> Warden | None:
        """Return the sandbox's warden, or None if it is not running."""
        if (new or instance.key not in self._wardens) and (supervisor := instance.connect()):
            warden = self._wardens[instance.key] = Warden(instance, supervisor, self._rulebook)
            warden.task.add_done_callback(lambda _: self._dismiss(instance.key, warden))
        return self._wardens.get(instance.key)

    def _dismiss(self, key: str, warden: Warden) -> None:
        if self._wardens.get(key) is warden:
            del self._wardens[key]


def why_stopped(instance: Instance, boot: str) -> str:
    """Return the limit that ended this boot of the sandbox, in words, or "" if none did."""
    return _stops(instance).get(boot, "")


def _stops(instance: Instance) -> dict[str, str]:
    with suppress(OSError, ValueError):
        return dict(json.loads((instance.folder / "stops.json").read_text()))
    return {}


async def _aside(work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, work, *arguments)


async def _readable(connection: socket.socket) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(connection)
