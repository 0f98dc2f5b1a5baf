"""Lets one run at a time change a project's folder. The others stand in line, holding no worker.

No transaction here locks two conversations. A run joins or leaves the line under its own
conversation's lock, and the others are told after that has committed, one by one.
"""

from contextlib import suppress
from uuid import UUID

from django.db import IntegrityError, transaction

from conversations import workers
from conversations.changes import Change, changing
from conversations.details import FolderUse
from conversations.models import Conversation, FolderClaim, Run
from conversations.statuses import RunStatus


def is_being_written(project_id: UUID) -> bool:
    return FolderClaim.objects.filter(project=project_id, held=True).exists()


def holds(run: Run) -> bool:
    return bool(run.folder and run.folder["held"])


def take(change: Change, run: Run) -> bool:
    """Return whether the run has the folder. If not, it is parked until its turn comes."""
    if (project_id := change.conversation.project_id) is None or holds(run):
        return True
    FolderClaim.objects.create(project_id=project_id, run=run)
    _catch_up(change, run, project_id)
    if not holds(run):
        change.move(run, RunStatus.QUEUED, parked=True, lease_until=None, crashes=0)
        change.afterwards(review, project_id)  # The writer may have left before it could see us.
    return holds(run)


def give_up(change: Change, run: Run) -> None:
    """Leave the folder, or the line for it."""
    if run.folder:
        FolderClaim.objects.filter(run=run).delete()
        change.update(run, folder=None, parked=False)
        change.afterwards(review, change.conversation.project_id)


def review(project_id: UUID) -> None:
    """Hand a free folder to the first in line, and tell each run where it stands."""
    line = _line(project_id)
    for claim in line:
        if _is_next(claim, line) or claim.run.folder != _use(claim, line):
            with (
                suppress(Conversation.DoesNotExist),
                changing(claim.run.conversation_id, even_frozen=True) as change,
            ):
                if change.run and change.run.folder:
                    _catch_up(change, change.run, project_id)
            line = _line(project_id)


def review_all() -> None:
    """Make up for reviews that were lost with their process."""
    for project_id in set(FolderClaim.objects.values_list("project", flat=True)):
        review(project_id)


def _catch_up(change: Change, run: Run, project_id: UUID) -> None:
    line = _line(project_id)
    claim = next((each for each in line if each.run_id == run.pk), None)
    if claim is None:
        return
    if _is_next(claim, line):
        # Two that arrive together each seem first. The constraint lets one through.
        with suppress(IntegrityError), transaction.atomic():
            claim.held = bool(FolderClaim.objects.filter(pk=claim.pk).update(held=True))
    if run.folder != (use := _use(claim, line)):
        change.update(run, folder=use)
    if claim.held and run.parked:
        change.update(run, parked=False)
        change.afterwards(workers.wake, run.pk)


def _line(project_id: UUID) -> list[FolderClaim]:
    claims = FolderClaim.objects.filter(project=project_id).select_related("run__starter")
    return list(claims.order_by("-held", "pk"))


def _is_next(claim: FolderClaim, line: list[FolderClaim]) -> bool:
    return line[:1] == [claim] and not line[0].held


def _use(claim: FolderClaim, line: list[FolderClaim]) -> FolderUse:
    place = line.index(claim) if claim in line else 0
    use = FolderUse(held=claim.held, writer=None, ahead=place, behind=len(line[place + 1 :]))
    if place:
        first = line[0].run
        use["writer"] = {"conversation": str(first.conversation_id), "person": first.starter.name}
    return use
