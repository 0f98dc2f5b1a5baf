"""Parks a turn until its subagents have news. It holds no worker and no folder meanwhile.

Every change to a subagent is made under its parent's lock and ends with `review`, so no news can
slip between looking and parking.
"""

from conversations import folder, workers
from conversations.changes import Change
from conversations.details import Awaiting
from conversations.models import Run
from conversations.statuses import EntryStatus, RunStatus
from conversations.subagents import reports


def park(change: Change, run: Run, awaiting: Awaiting | None = None) -> None:
    """With an `ending` to await, the run ends as soon as its subagents have."""
    folder.give_up(change, run)
    awaiting = awaiting or Awaiting(ending=None, error=None)
    change.update(run, awaiting=awaiting, parked=True, lease_until=None, crashes=0)


def has_loose_ends(change: Change) -> bool:
    counts = change.conversation.delegated
    return bool(counts["active"] or counts["untold"])


def review(change: Change, run: Run) -> None:
    """Settle the calls whose subagents have ended, and wake the run if it has something to do."""
    conversation = change.conversation
    steered = any(message.steering for message in change.queue)
    calls = list(run.entries.filter(status=EntryStatus.RUNNING).order_by("number"))
    untold = conversation.delegated["untold"]
    quiet = untold and conversation.subagents.filter(untold=True, quiet=True).exists()
    left = 0
    for call in calls:
        awaited = conversation.subagents.filter(number__in=call.details["awaits"])
        # The model can be asked only once every call has a result, so news ends all the waits.
        if steered or quiet or not awaited.filter(ended_at=None).exists():
            reports.settle(change, call, list(awaited.order_by("number")))
        else:
            left += 1
    goes_on = not left and bool(calls or steered or untold or not has_loose_ends(change))
    asks = conversation.delegated["waiting"] and not goes_on
    if (status := RunStatus.WAITING if asks else RunStatus.RUNNING) != run.status:
        change.move(run, status)
    if goes_on:
        change.update(run, awaiting=None, parked=False)
        change.afterwards(workers.wake, run.pk)
