"""Lets one run at a time change a project's folder. The others stand in line, holding no worker.

No transaction here locks two conversations. A run joins or leaves the line under its main
conversation's lock, and the others are told after that has committed, one by one. A turn's
subagents and the turn itself count as one writer: while one has the folder, the rest are guests.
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
    root = change.conversation.root
    if (project_id := root.project_id) is None or root.checkout_id or holds(run):
        return True
    FolderClaim.objects.create(project_id=project_id, run=run, turn=change.turn.pk)
    _catch_up(change, run, project_id)
    if not holds(run):
        change.move(run, RunStatus.QUEUED, parked=True, lease_until=None, crashes=0)
        change.afterwards(review, project_id)  # The writer may have left before it could see us.
    return holds(run)


def give_up(change: Change, run: Run) -> None:
    """Leave the folder, or the line for it."""
    if run.folder:
        FolderClaim.objects.filter(run=run).delete()
        if change.turn.delegated:
            _pass_to_guest(change.turn)
        change.update(run, folder=None, parked=False)
        change.afterwards(review, change.conversation.root.project_id)


def review(project_id: UUID) -> None:
    """Hand a free folder to the first in line, and tell each run where it stands."""
    line = _line(project_id)
    for claim in line:
        if (
            _is_next(claim, line)
            or _is_welcome(claim, line)
            or claim.run.folder != _use(claim, line)
        ):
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
    elif _is_welcome(claim, line):
        claim.guest = bool(FolderClaim.objects.filter(pk=claim.pk).update(guest=True))
    if run.folder != (use := _use(claim, line)):
        change.update(run, folder=use)
    if holds(run) and run.parked:
        change.update(run, parked=False)
        change.afterwards(workers.wake, run.pk)


def _pass_to_guest(turn: Run) -> None:
    claims = FolderClaim.objects.filter(turn=turn.pk)
    if not claims.filter(held=True).exists() and (guest := claims.filter(guest=True).first()):
        claims.filter(pk=guest.pk).update(held=True, guest=False)


def _line(project_id: UUID) -> list[FolderClaim]:
    claims = FolderClaim.objects.filter(project=project_id).order_by("-held", "pk")
    return list(claims.select_related("run__starter", "run__conversation"))


def _is_welcome(claim: FolderClaim, line: list[FolderClaim]) -> bool:
    held_by_its_turn = any(each.held and each.turn == claim.turn for each in line)
    return held_by_its_turn and not (claim.held or claim.guest)


def _is_next(claim: FolderClaim, line: list[FolderClaim]) -> bool:
    return line[:1] == [claim] and not line[0].held


def _use(claim: FolderClaim, line: list[FolderClaim]) -> FolderUse:
    turns = list(dict.fromkeys(each.turn for each in line))
    place = turns.index(claim.turn) if claim.turn in turns else 0
    held = claim.held or claim.guest
    use = FolderUse(held=held, writer=None, ahead=place, behind=len(turns[place + 1 :]))
    if place:
        first = line[0].run
        conversation = str(first.conversation.root_id)
        use["writer"] = {"conversation": conversation, "person": first.starter.name}
    return use
