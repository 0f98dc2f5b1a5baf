"""Reads a run's entries and says what to do next.

Starting, resuming after a card and recovering from a crash are all this one question.
"""

from dataclasses import dataclass
from uuid import UUID

import orjson
from django.db.models import Q, QuerySet

from agents import replies, retries
from agents.calls import Batch
from agents.models import Prompt
from agents.prompt import stored_prompt
from agents.replies import ModelCall
from conversations.changes import Change
from conversations.details import Failure, failure
from conversations.leases import Lease, holding
from conversations.models import Entry, Run
from conversations.runs import end_run
from conversations.statuses import UNSETTLED, EntryKind, EntryStatus, RunStatus
from core.prepared import prepared

MAX_STEPS = 250
MAX_CRASHES = 3

STEP_LIMIT = failure(
    "step_limit", f"The agent paused after {MAX_STEPS} steps. Send “continue” to let it go on."
)
KEEPS_CRASHING = failure(
    "keeps_crashing",
    f"A server died {MAX_CRASHES} times in a row on the same step of this turn, so it was ended.",
)
NO_PROVIDER = failure(
    "no_provider", "No provider is left for this model. Pick another, or ask a site admin."
)
INTERRUPTED = failure("interrupted", "The worker went away during this call.")


@dataclass(frozen=True)
class Pause:
    seconds: float


Step = ModelCall | Batch | Pause


def next_step(lease: Lease, *, sandbox: bool) -> Step | None:
    """Return the next step, or None if the run had to end instead."""
    with holding(lease) as (change, run):
        step = _decide(change, run, sandbox)
        if isinstance(step, dict):
            end_run(change, run, RunStatus.FAILED, step)
            return None
    if isinstance(step, ModelCall):
        _ = step.request  # Read now, while on a database thread but no longer under the lock.
    return step


def _decide(change: Change, run: Run, sandbox: bool) -> Step | Failure:
    if run.crashes >= MAX_CRASHES:
        return KEEPS_CRASHING
    if not (endpoints := retries.remaining_endpoints(run)):
        return NO_PROVIDER
    permissions = change.conversation.effective_permissions
    if run.prompt:
        prompt, unfinished = Prompt.objects.get(pk=run.prompt), _unfinished(run.pk)
    else:
        prompt, unfinished = stored_prompt(permissions=permissions, sandbox=sandbox), []
        change.update(run, prompt=prompt.pk)
    if calls := [entry for entry in unfinished if entry.kind == EntryKind.TOOL]:
        offered = [tool["name"] for tool in orjson.loads(prompt.tools)]
        return Batch(calls, offered, permissions, endpoints[0].window)
    if run.steps >= MAX_STEPS:
        return STEP_LIMIT
    if (seconds := retries.seconds_until_retry(run)) > 0:
        return Pause(seconds)
    for earlier_try in unfinished:
        _supersede(change, earlier_try)
    return replies.begin(change, run, endpoints[0], prompt)


@prepared
def _unfinished(run: UUID) -> QuerySet[Entry]:
    failed_try = Q(kind=EntryKind.REPLY, status=EntryStatus.FAILED, superseded=False)
    return Entry.objects.filter(Q(status__in=UNSETTLED) | failed_try, run=run).order_by("number")


def _supersede(change: Change, reply: Entry) -> None:
    if reply.status == EntryStatus.STREAMING:
        details = reply.details | {"error": INTERRUPTED}
        change.settle(reply, EntryStatus.FAILED, details=details, superseded=True)
    else:
        change.update(reply, superseded=True)
