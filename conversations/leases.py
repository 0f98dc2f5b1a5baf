"""Gives each run to one worker at a time, and shuts out a worker that has lost it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Q
from django.db.models.functions import Now

from conversations.changes import Change, changing
from conversations.models import Run
from conversations.statuses import NEEDS_WORKER, RunStatus

DURATION = "8 seconds"
RENEW_EVERY = 2

# Only a lease that lapsed counts as a crash; one that was given up is null.
CLAIM = """
    UPDATE conversations_run
    SET attempt = attempt + 1,
        crashes = crashes + (lease_until IS NOT NULL)::int,
        interruptions = interruptions + (lease_until IS NOT NULL)::int,
        lease_until = now() + %s::interval
    WHERE id = %s AND status = ANY(%s) AND NOT parked
      AND (lease_until IS NULL OR lease_until < now())
    RETURNING id, conversation_id, attempt
"""
# A row that somebody is writing waits for the next beat, so that it cannot hold up the others.
SET_EXPIRY = """
    UPDATE conversations_run SET lease_until = now() + %s::interval
    WHERE id IN (
        SELECT id FROM conversations_run
        JOIN unnest(%s::uuid[], %s::int[]) AS held (id, attempt) USING (id, attempt)
        WHERE lease_until IS NOT NULL
        FOR NO KEY UPDATE OF conversations_run SKIP LOCKED
    )
"""


class Lease(NamedTuple):
    run_id: UUID
    conversation_id: UUID
    attempt: int


class LeaseLostError(Exception):
    """The run has ended, or another worker has it."""


class StopRequestedError(Exception):
    """The run may only be wound up."""


def claim(run_id: UUID) -> Lease | None:
    with connection.cursor() as cursor:
        cursor.execute(CLAIM, [DURATION, run_id, [status.value for status in NEEDS_WORKER]])
        row = cursor.fetchone()
    return Lease(*row) if row else None


def unclaimed(limit: int) -> list[UUID]:
    """Return runs that need a worker and have none, oldest first."""
    runs = Run.objects.filter(ended_at=None, status__in=NEEDS_WORKER, parked=False)
    free = runs.filter(Q(lease_until=None) | Q(lease_until__lt=Now()))
    return list(free.order_by("created_at").values_list("pk", flat=True)[:limit])


def renew(leases: Collection[Lease]) -> set[Lease]:
    """Extend the leases, and return those whose work should not go on."""
    _set_expiry(leases, DURATION)
    runs = Run.objects.filter(pk__in=[lease.run_id for lease in leases], ended_at=None)
    wanted = runs.exclude(status=RunStatus.STOPPING).values_list("pk", "conversation", "attempt")
    return set(leases) - set(map(Lease._make, wanted))


def release(leases: Collection[Lease]) -> None:
    _set_expiry(leases, None)


@contextmanager
def holding(lease: Lease, *, stopping: bool = False) -> Iterator[tuple[Change, Run]]:
    """Change the conversation as the lease's holder. Only `stopping` work may follow a stop."""
    with changing(lease.conversation_id, even_frozen=True) as change:
        run = change.run
        if not run or (run.pk, run.attempt) != (lease.run_id, lease.attempt) or not run.lease_until:
            raise LeaseLostError
        if run.status == RunStatus.STOPPING and not stopping:
            raise StopRequestedError
        if run.status == RunStatus.QUEUED:
            change.move(run, RunStatus.RUNNING)
        yield change, run


def _set_expiry(leases: Collection[Lease], duration: str | None) -> None:
    ids, attempts = [lease.run_id for lease in leases], [lease.attempt for lease in leases]
    with connection.cursor() as cursor:
        cursor.execute(SET_EXPIRY, [duration, ids, attempts])
