"""One sandbox's HTTP proxy. Its socket listens inside the sandbox, and is served from outside."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NoReturn

from core import hosts
from core.errors import RefusalError
from core.hosts import Destination
from sandboxes.network import http
from sandboxes.network.rules import Rules
from sandboxes.splicing import Stream, pipe

MAX_CONNECTIONS = 128  # More wait their turn, so one sandbox cannot use up our descriptors.
HEAD_SECONDS, CONNECT_SECONDS, PARTING_SECONDS, RECHECK_SECONDS = 30, 10, 60, 0.5
BROKEN = (OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError)


@dataclass(frozen=True, eq=False)
class Link:
    wanted: Destination
    client: asyncio.StreamWriter
    server: asyncio.StreamWriter
    address: str


class Proxy:
    def __init__(self, rules: Callable[[], Awaitable[Rules]], tell: Callable[[str], None]) -> None:
        """`tell` is given the reason whenever a connection is refused or cut."""
        self._rules, self._tell = rules, tell
        self._links: set[Link] = set()
        self._linked = asyncio.Event()
        self._places = asyncio.Semaphore(MAX_CONNECTIONS)

    async def serve(self, listener: socket.socket) -> None:
        """Serve until cancelled, which closes every connection."""
        listener.setblocking(False)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._recheck())
            while await self._places.acquire():
                try:
                    connection, _ = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:  # No descriptor is free just now.
                    self._places.release()
                    await asyncio.sleep(RECHECK_SECONDS)
                else:
                    group.create_task(self._attend(connection))

    async def _attend(self, connection: socket.socket) -> None:
        with suppress(*BROKEN):
            reader, writer = await asyncio.open_connection(sock=connection)
            try:
                await self._answer((reader, writer))
                writer.close()
                await writer.wait_closed()
            finally:
                writer.transport.abort()
        self._places.release()

    async def _answer(self, client: Stream) -> None:
        try:
            request = await asyncio.wait_for(http.read_request(client[0]), HEAD_SECONDS)
            rules = await self._rules()
            rules.require_allowed(request.wanted)  # First, as even a look-up can carry data out.
            addresses = await hosts.resolve(request.wanted, rules.private_hosts)
            address, server = await _connect(request.wanted, addresses)
        except RefusalError as refusal:
            self._tell(refusal.message)
            client[1].write(http.refusal_response(refusal))
            return
        link = Link(request.wanted, client[1], server[1], address)
        self._links.add(link)
        self._linked.set()
        try:
            with closing(server[1]):
                await _exchange(request, client, server)
        finally:
            self._links.discard(link)

    async def _recheck(self) -> NoReturn:
        """Cut the open connections that the lists have stopped allowing."""
        while True:
            await self._linked.wait()
            await asyncio.sleep(RECHECK_SECONDS)
            if links := list(self._links):
                with suppress(RefusalError):  # While the database is away, nothing can change.
                    self._enforce(await self._rules(), links)
            else:
                self._linked.clear()

    def _enforce(self, rules: Rules, links: list[Link]) -> None:
        for link in links:
            try:
                rules.require_allowed(link.wanted)
                hosts.permitted(link.wanted, [link.address], rules.private_hosts)
            except RefusalError as refusal:
                self._tell(refusal.message)
                link.client.transport.abort()
                link.server.transport.abort()


async def _connect(wanted: Destination, addresses: list[str]) -> tuple[str, Stream]:
    for address in addresses:
        with suppress(OSError):
            async with asyncio.timeout(CONNECT_SECONDS):
                return address, await asyncio.open_connection(address, wanted.port)
    raise RefusalError("unreachable", f"The server could not connect to {wanted}.", status=502)


async def _exchange(request: http.Request, client: Stream, server: Stream) -> None:
    async def upload() -> None:
        with suppress(OSError):
            server[1].write(request.head)
            await pipe(client[0], server[1])
            if not request.head:
                server[1].write_eof()
        # The client has finished or gone. A silent server must not keep its place for ever.
        patience.reschedule(asyncio.get_running_loop().time() + PARTING_SECONDS)

    async with asyncio.timeout(None) as patience:
        uploading = asyncio.create_task(upload())
        try:
            if request.head:
                await http.pass_response_head(server[0], client[1])
            else:
                client[1].write(http.ESTABLISHED)
            await pipe(server[0], client[1])
        finally:
            uploading.cancel()
