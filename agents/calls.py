"""The step that runs a batch of tool calls. Each is recorded as started before it starts."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from django.utils import timezone

from agents import approvals, attachments, reviews
from agents.parsing import Parsed, parse
from agents.recording import Recorder
from agents.tools import TOOLS
from agents.tools.tool import Call, UnknownOutcomeError
from conversations import folder
from conversations.details import Details
from conversations.leases import Lease, holding
from conversations.models import Entry
from conversations.statuses import EntryStatus
from core.database import database
from core.errors import RefusalError
from providers.exchange import Result
from sandboxes.client import Sandbox, SandboxRestartedError, SandboxUnavailableError

MAX_RESULT_CHARACTERS, LEAST_RESULT_CHARACTERS = 30_000, 600
STOP_PATIENCE = 3


@dataclass(frozen=True)
class Batch:
    """The calls of one reply that have no result yet."""

    entries: list[Entry]
    offered: list[str]
    permissions: str
    sandbox: Sandbox
    may_write: bool  # The folder is the conversation's own, or the run has its project's.
    unplaced: bool = False  # Some attachments are not yet in the sandbox.
    shared: bool = False  # Other runs of the same turn may be writing too.
    under_review: bool = False  # Its pull request is ready.


class Ending(NamedTuple):
    entry: Entry
    status: EntryStatus
    text: str


def room_for_each(calls: int, window: int) -> int:
    """Return the characters for each result. At two a token, a batch fills 40% of the window."""
    share = min(window // 2, window * 4 // 5 // calls)
    return min(max(share, LEAST_RESULT_CHARACTERS), MAX_RESULT_CHARACTERS)


async def advance(lease: Lease, batch: Batch, recorder: Recorder) -> list[Ending] | None:
    """Review the batch, or else run its next calls and return how they ended, to be stored.

    None means that the run now waits.
    """
    sandbox = batch.sandbox
    if batch.shared:
        recorder.share(sandbox)
    calls, invalid = await parse(batch.entries, batch.offered)
    due = batch.unplaced and any(call.tool.sandboxed for call in calls)
    if due and (problem := await attachments.place(lease, sandbox)):
        invalid += [(call.entry, f"Nothing ran. {problem}") for call in calls]
        calls = []
    proposed = await approvals.proposals(calls, batch.permissions, sandbox)
    asking = [call for call in calls if call.tool.questions]
    if invalid or proposed or asking:
        await recorder.close()
        return [] if await database(approvals.review, lease, invalid, proposed, asking) else None
    if acts := list(takewhile(lambda call: call.tool.act, calls)):
        await recorder.close()
        await database(_act, lease, acts)
        return []
    calls = list(takewhile(lambda call: not call.tool.act, calls))
    # Reads go side by side. Changes go one at a time, since each may depend on the last.
    together = list(takewhile(lambda call: call.tool.propose is None, calls)) or calls[:1]
    writes = together[0].tool.changes_folder
    if writes and not (batch.may_write or await database(_take_folder, lease)):
        return None
    if writes and batch.under_review:
        return await _run_under_review(lease, sandbox, together[0], recorder)
    return await _run(lease, sandbox, together, recorder)


async def stop(entry: Entry, sandbox: Sandbox) -> Ending:
    """End a call that was recorded as started."""
    tool = TOOLS.get(entry.blocks[0]["name"])
    if tool is None or tool.stop is None:
        only_reads = tool is not None and tool.propose is None and tool.repeatable
        return Ending(entry, EntryStatus.STOPPED if only_reads else EntryStatus.UNKNOWN, "")
    try:
        async with asyncio.timeout(STOP_PATIENCE):
            ending = await _ending(_call(entry, sandbox), tool.stop)
    except TimeoutError:
        return Ending(entry, EntryStatus.UNKNOWN, "The sandbox did not confirm the stop.")
    if ending.status == EntryStatus.FAILED:
        return Ending(entry, EntryStatus.STOPPED, ending.text)
    return ending


async def _run_under_review(
    lease: Lease, sandbox: Sandbox, call: Parsed, recorder: Recorder
) -> list[Ending]:
    if call.entry.status == EntryStatus.PENDING:
        try:
            editing = reviews.is_edit(call.arguments)
            await reviews.withdraw_if_changed(call.entry, sandbox, editing=editing)
        except RefusalError as refusal:
            why = f"Nothing ran: the pull request must become a draft first. {refusal.message}"
            return [Ending(call.entry, EntryStatus.FAILED, why)]
    endings = await _run(lease, sandbox, [call], recorder)
    with suppress(RefusalError):  # It is tried again before any push.
        await reviews.withdraw_if_changed(call.entry, sandbox)
    return endings


async def _run(
    lease: Lease, sandbox: Sandbox, calls: list[Parsed], recorder: Recorder
) -> list[Ending]:
    changing = calls[0].tool.changes_folder
    begun = [call for call in calls if call.entry.status == EntryStatus.RUNNING]
    if lost := [call.entry for call in begun if not call.tool.repeatable]:
        return [Ending(entry, EntryStatus.UNKNOWN, "") for entry in lost]
    # A call that is already running was begun by a worker that died. It is attached to again.
    if fresh := [call.entry for call in calls if call.entry.status == EntryStatus.PENDING]:
        try:
            boot = await sandbox.wake() if any(call.tool.sandboxed for call in calls) else ""
        except SandboxUnavailableError as error:
            return [Ending(entry, EntryStatus.FAILED, f"Nothing ran. {error}") for entry in fresh]
        if changing:
            await recorder.before_change(sandbox)
        await database(_record_start, lease, fresh, boot)
    work = [(call.entry, call.tool.run, call.arguments) for call in calls if call.tool.run]
    endings = await asyncio.gather(
        *(_ending(_call(entry, sandbox), run, arguments) for entry, run, arguments in work)
    )
    if changing:
        recorder.after_change()
    return endings


async def _ending(call: Call, work: Callable[..., Awaitable[Result]], *arguments: object) -> Ending:
    try:
        result = await work(call, *arguments)
    except (SandboxRestartedError, SandboxUnavailableError, UnknownOutcomeError) as error:
        return Ending(call.entry, EntryStatus.UNKNOWN, str(error))
    status = EntryStatus.FAILED if result.failed else EntryStatus.DONE
    return Ending(call.entry, status, call.sandbox.redact(result.text))


def _call(entry: Entry, sandbox: Sandbox) -> Call:
    details = entry.details
    return Call(entry.job, sandbox, details["boot"], details["room"], entry)


def _act(lease: Lease, calls: list[Parsed]) -> None:
    started = Details(started_at=timezone.now().isoformat())
    with holding(lease) as (change, run):
        folder.give_up(change, run)
        for call in calls:
            assert call.tool.act
            change.update(call.entry, details=call.entry.details | started)
            try:
                call.tool.act(change, run, call.entry, call.arguments)
            except RefusalError as refusal:
                change.settle_call(call.entry, EntryStatus.FAILED, refusal.message)


def _take_folder(lease: Lease) -> bool:
    with holding(lease) as (change, run):
        return folder.take(change, run)


def _record_start(lease: Lease, entries: list[Entry], boot: str) -> None:
    started = Details(boot=boot, started_at=timezone.now().isoformat())
    with holding(lease) as (change, _):
        for entry in entries:
            change.update(entry, status=EntryStatus.RUNNING, details=entry.details | started)
