"""Records what a run changes in its folder, a stretch at a time.

A stretch begins before a changing call and is closed before the run waits or ends, since others
may write from then on. While it is open the run stores its start, so a successor can close it.
"""

import asyncio
from contextlib import suppress

from agents.subagents.stretches import SharedStretch
from conversations.details import Recording
from conversations.leases import Lease, holding
from conversations.models import Run
from core.database import database
from core.text import storable_json
from sandboxes import snapshots
from sandboxes.client import Sandbox
from sandboxes.snapshots import FAULTS

STOP_PATIENCE = 5
HEAD_START = 0.1  # For the next request, with which a look at the folder would compete.
TOO_SLOW = "The turn was stopped before the folder had been read."


class Recorder:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._state = Recording(start="", summary=None, problem="")
        self._sandbox: Sandbox | None = None
        self._shared: SharedStretch | None = None
        self._stale = False
        self._looking: asyncio.Task[Recording] | None = None
        self._writing: asyncio.Task[None] | None = None
        self._soon: asyncio.TimerHandle | None = None

    async def resume(self) -> None:
        """Take over what earlier holders of the run recorded."""
        if self._lease.attempt == 1 or self._sandbox:
            return
        if found := await database(self._stored):
            state, self._sandbox = found
            if "writers" in state:
                self._shared = SharedStretch(self._lease, self._sandbox, joined=True)
            else:
                self._state = state

    def share(self, sandbox: Sandbox) -> None:
        """From now on, other runs of the same turn may write too."""
        self._sandbox = sandbox
        self._shared = self._shared or SharedStretch(self._lease, sandbox)

    async def before_change(self, sandbox: Sandbox) -> None:
        if self._shared:
            return await self._shared.join()
        self._sandbox = sandbox
        if self._state["start"] or self._state["problem"]:
            return
        try:
            await self._store(self._state | {"start": await snapshots.take(sandbox)})
        except FAULTS as fault:
            await self._store(self._state | {"problem": str(fault)})

    def after_change(self) -> None:
        """Look at the folder while the model thinks, so that closing seldom has to wait."""
        if self._shared:
            return
        self._stale = True
        self._cancel_look()
        self._soon = asyncio.get_running_loop().call_later(HEAD_START, self._look_again)

    async def close(self) -> None:
        self._cancel_look()
        if self._shared:
            await self._shared.leave()
        elif self._state["start"]:
            looking = self._looking if self._looking and not self._stale else self._look_again()
            await self._store(await asyncio.shield(looking))

    async def finish(self) -> None:
        """Close the stretch of a run whose steps were cut off, wherever they were."""
        await self.resume()
        if self._writing:
            await self._writing
        self._stale = True
        with suppress(TimeoutError):
            return await asyncio.wait_for(self.close(), STOP_PATIENCE)
        if self._shared:
            return await database(self._shared.abandon, TOO_SLOW)
        await self._store(self._state | {"start": "", "problem": TOO_SLOW})

    def _cancel_look(self) -> None:
        if self._soon:
            self._soon.cancel()

    def _look_again(self) -> asyncio.Task[Recording]:
        self._stale = True
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        return self._looking

    async def _look(self) -> Recording:
        """Return the state that closing the stretch would leave."""
        closed = self._state | {"start": ""}
        while self._stale and self._sandbox and (start := self._state["start"]):
            self._stale = False
            try:
                summary = await snapshots.record(self._sandbox, start, self._state["summary"])
            except FAULTS as fault:
                return closed | {"problem": str(fault)}
            closed["summary"] = storable_json(summary)
        return closed

    async def _store(self, state: Recording) -> None:
        self._state, self._writing = state, asyncio.create_task(database(self._write, state))
        await asyncio.shield(self._writing)  # A stop must not leave the run behind our state.

    def _write(self, state: Recording) -> None:
        with holding(self._lease, stopping=True) as (change, run):
            change.update(run, recording=state)

    def _stored(self) -> tuple[Recording, Sandbox] | None:
        run = Run.objects.get(pk=self._lease.run_id)
        recording = (run.parent or run).recording
        return (recording, run.conversation.sandbox) if recording else None
