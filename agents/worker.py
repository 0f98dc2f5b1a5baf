"""One process's share of the runs: claims them, keeps their leases, and finds forgotten ones."""

from contextlib import suppress
from uuid import UUID

from django.conf import settings

from agents.connectors import sessions
from agents.connectors.checks import Checker
from agents.loop import Loop
from agents.streaming import Broadcaster
from agents.watching import Watchers
from conversations import folder, leases, workers
from conversations.leases import Lease
from conversations.search.indexing import index_quiet
from conversations.subagents.actions import patrol
from core.background import Background
from core.database import OUTAGES, Lane, database
from providers import wire
from sandboxes import client
from sandboxes.preparation import Preparer

SWEEP_EVERY = 1
INDEX_EVERY = 2
PATROL_EVERY = 15

heartbeat = Lane("heartbeat", 1)  # Its own, so that a busy worker does not look dead.


class Worker:
    """Lives in an event loop, from its construction until `close`."""

    def __init__(self, slots: int = settings.RUN_SLOTS) -> None:
        self._slots = slots
        self._background = Background()
        self._broadcaster = Broadcaster(self._background)
        self._watchers = Watchers(self._background)
        self._taken: list[UUID] = []  # Runs being claimed or carried.
        self._turned_away = False
        self._loops: dict[Lease, Loop] = {}
        self._sandbox = True  # Until the host says otherwise. A host that is down will be back.
        self._background.start(workers.CHANNEL.listen(self._take_hint, lambda: None))
        self._background.repeat(self._beat, every=leases.RENEW_EVERY)
        self._background.repeat(self._sweep, every=SWEEP_EVERY)
        self._background.repeat(lambda: database(folder.review_all), every=SWEEP_EVERY)
        self._background.repeat(Preparer(self._background).look, every=SWEEP_EVERY)
        self._background.repeat(Checker(self._background).look, every=SWEEP_EVERY)
        self._background.repeat(self._watchers.sweep, every=SWEEP_EVERY)
        self._background.repeat(lambda: database(patrol), every=PATROL_EVERY)
        self._background.repeat(self._index, every=INDEX_EVERY)
        self._background.repeat(self._ask_after_sandbox, every=leases.RENEW_EVERY)

    def look_at(self, run_id: UUID) -> None:
        """Take the run if it needs a worker. With no slot free, it is left to a sweep."""
        if len(self._taken) < self._slots:
            self._taken.append(run_id)
            self._background.start(self._carry(run_id))
        else:
            self._turned_away = True

    async def close(self) -> None:
        """Give up every run, so that another worker can go on with it at once."""
        held = list(self._loops)
        await self._background.close()
        await self._broadcaster.publisher.close()
        await wire.close()
        await sessions.close()
        with suppress(*OUTAGES):
            await heartbeat(leases.release, held)

    async def _carry(self, run_id: UUID) -> None:
        lease = None
        try:
            if lease := await database(leases.claim, run_id):
                loop = Loop(lease, self._broadcaster, self._background, sandbox=self._sandbox)
                self._loops[lease] = loop
                await loop.finish()
        finally:
            self._taken.remove(run_id)
            if lease:
                del self._loops[lease]
        if self._turned_away:
            self._turned_away = False
            await self._sweep()

    def _take_hint(self, message: bytes) -> None:
        run_id, hint = workers.read_hint(message)
        if hint == workers.Hint.RESEND:
            self._broadcaster.resend(run_id)
        elif hint == workers.Hint.TASKS:
            self._background.start(self._watchers.sweep())
        else:
            for lease, loop in self._loops.items():
                if lease.run_id == run_id:
                    loop.interrupt()

    async def _beat(self) -> None:
        if loops := dict(self._loops):
            for lease in await heartbeat(leases.renew, loops):
                loops[lease].interrupt()

    async def _sweep(self) -> None:
        for run_id in await heartbeat(leases.unclaimed, self._slots + 1):
            if run_id not in self._taken:
                self.look_at(run_id)

    async def _index(self) -> None:
        while await database(index_quiet):
            pass

    async def _ask_after_sandbox(self) -> None:
        with suppress(client.SandboxUnavailableError):
            self._sandbox = not await client.problem()
