"""Lets a turn and its subagents, which write side by side, share each stretch of its recording.

The first to write opens the stretch, and the last to leave closes it. It is stored on the turn's
run with its writers, so a successor of any of them can go on.
"""

from typing import cast
from uuid import uuid4

from conversations.changes import Change
from conversations.details import Recording
from conversations.leases import Lease, holding
from core.database import database
from core.text import storable_json
from sandboxes import snapshots
from sandboxes.client import Sandbox


class SharedStretch:
    def __init__(self, lease: Lease, sandbox: Sandbox, *, joined: bool = False) -> None:
        self._lease, self._sandbox, self._me = lease, sandbox, str(lease.run_id)
        self._joined, self._open = joined, False

    async def join(self) -> None:
        if self._open:
            return
        self._joined = True
        state = await database(self._join)
        if not (state["start"] or state["problem"]):
            try:
                state["start"] = await snapshots.take(self._sandbox, state["stretch"])
            except snapshots.FAULTS as fault:
                state["problem"] = str(fault)
            await database(self._begin, state)
        self._open = True

    async def leave(self) -> None:
        closed = None
        while self._joined and (state := await database(self._leave, closed)):
            closed = state | {"start": ""}
            try:
                summary = await snapshots.record(self._sandbox, state["start"], state["summary"])
                closed["summary"] = storable_json(summary)
            except snapshots.FAULTS as fault:
                closed["problem"] = str(fault)
        self._joined = self._open = False

    def abandon(self, problem: str) -> None:
        with holding(self._lease, stopping=True) as (change, _):
            state = _stored(change)
            _store(change, state | {"start": "", "problem": problem, "writers": self._rest(state)})

    def _join(self) -> Recording:
        with holding(self._lease) as (change, _):
            state = _stored(change)
            if not state["writers"]:
                state["stretch"] = uuid4().hex
            state["writers"], state["joins"] = [*self._rest(state), self._me], state["joins"] + 1
            _store(change, state)
            return state.copy()

    def _begin(self, mine: Recording) -> None:
        """Only the first snapshot to be stored is sure to be older than every write."""
        with holding(self._lease) as (change, _):
            state = _stored(change)
            if not (state["start"] or state["problem"]):
                _store(change, state | {"start": mine["start"], "problem": mine["problem"]})

    def _leave(self, closed: Recording | None) -> Recording | None:
        """Return the stretch if it is ours to close, and `closed` is not yet all of it."""
        with holding(self._lease, stopping=True) as (change, _):
            state = _stored(change)
            if self._me not in state["writers"]:
                return None
            if (rest := self._rest(state)) or not state["start"]:
                _store(change, state | {"writers": rest})
            elif closed and closed["joins"] == state["joins"]:
                _store(change, closed | {"writers": []})
            else:
                return state
        return None

    def _rest(self, state: Recording) -> list[str]:
        return [each for each in state["writers"] if each != self._me]


def _stored(change: Change) -> Recording:
    empty = Recording(start="", summary=None, problem="", writers=[], joins=0, stretch="")
    return empty | cast(Recording, change.turn.recording or empty)


def _store(change: Change, state: Recording) -> None:
    change.main.update(change.turn, recording=state)
