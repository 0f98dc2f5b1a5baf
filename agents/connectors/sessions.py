"""Keeps a conversation's sessions open between its calls, since some servers hold state in one.

No session is shared between conversations or credentials. Losing one costs only a new handshake.
"""

import asyncio
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from agents.connectors.routes import ConnectorError, Route

if TYPE_CHECKING:
    from agents.connectors.sdk.link import Link

IDLE_SECONDS = 300
MOST_IDLE = 200
CLOSING_SECONDS = 2

Key = tuple[asyncio.AbstractEventLoop, str, Hashable]

_open: dict[Key, "Session"] = {}
_tasks: set[asyncio.Task[None]] = set()


async def load_sdk() -> None:
    """Importing it takes most of a second, for which other runs must not stand still."""
    await asyncio.to_thread(import_module, "agents.connectors.sdk.link")


class Session:
    """The SDK wants a session left by the task that entered it, so each has a task of its own."""

    def __init__(self, key: Key, route: Route) -> None:
        self._key, self.users = key, 0
        self._link: Link | ConnectorError = ConnectorError("The connection was closed.")
        self._settled = asyncio.Event()
        self._task = asyncio.create_task(self._hold(route))
        self._task.add_done_callback(lambda _: self._settled.set())
        self._task.add_done_callback(_tasks.discard)
        _tasks.add(self._task)
        self._timer: asyncio.TimerHandle | None = None

    async def link(self) -> "Link":
        await self._settled.wait()
        if isinstance(self._link, ConnectorError):
            raise self._link
        return self._link

    async def works(self) -> bool:
        """Find a server's restart now, while it is certain that the call has not been sent."""
        if not self._settled.is_set():
            return True
        with suppress(ConnectorError):
            return not self._task.done() and await (await self.link()).answers()
        return False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self.users += 1
        if self._timer:
            self._timer.cancel()
        try:
            yield
        except BaseException:
            self.retire()  # So a stop also ends a local command.
            raise
        finally:
            self.users -= 1
            if not self.users and _open.get(self._key) is self:
                self._timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.close)
            elif not self.users:
                self.close()

    def retire(self) -> None:
        """Take no more calls, and close once those under way have ended."""
        if _open.get(self._key) is self:
            del _open[self._key]

    def close(self) -> None:
        self.retire()
        if self._timer:
            self._timer.cancel()
        if not self._task.cancelling() and self._task.cancel():
            # Saying goodbye to a server that hangs would take for ever.
            asyncio.get_running_loop().call_later(CLOSING_SECONDS, self._task.cancel)

    async def _hold(self, route: Route) -> None:
        await load_sdk()
        from agents.connectors.sdk.link import Link

        link = Link(route)
        try:
            async with link.opened():
                self._link = link
                self._settled.set()
                await asyncio.Future()
        except Exception as error:
            self._link = link.explain(error)


@asynccontextmanager
async def using(route: Route, conversation: str = "") -> AsyncIterator["Link"]:
    """Without a conversation, the session is closed straight afterwards."""
    key = (asyncio.get_running_loop(), conversation, route.identity)
    if old := _open.get(key):
        with old.in_use():
            if not await old.works():
                old.retire()
    session = _open.get(key) or Session(key, route)
    if conversation:
        _open[key] = session
    with session.in_use():
        for stale in [each for each in _open.values() if not each.users][:-MOST_IDLE]:
            stale.close()
        yield await session.link()


async def close() -> None:
    loop = asyncio.get_running_loop()
    for key, session in list(_open.items()):
        if key[0] is loop:
            session.close()
    if tasks := [task for task in _tasks if task.get_loop() is loop]:
        await asyncio.wait(tasks, timeout=2 * CLOSING_SECONDS)
