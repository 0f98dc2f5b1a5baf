"""Starts, steers, continues and stops subagents. Each takes a change of their parent."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from conversations import queue
from conversations.changes import Change, changing, changing_child, creating
from conversations.models import Conversation, Entry, Message, Run
from conversations.runs import start_turn, stop_subagent
from conversations.statuses import RunStatus
from conversations.subagents.models import Subagent
from conversations.subagents.standing import LONGEST_RUN, QUIET_AFTER, recount
from core.errors import RefusalError
from workspaces.models import Permissions, User

MAX_ACTIVE = 20
NAMED = 30


@dataclass(frozen=True)
class Assignment:
    name: str
    prompt: str
    model: str
    effort: str
    avoided: list[str]


def start(change: Change, run: Run, call: Entry, assignment: Assignment) -> Subagent:
    _check_room(change)
    parent = change.conversation
    conversation = Conversation(
        parent=parent,
        workspace=parent.workspace,
        creator_id=parent.creator_id,
        title=_free_name(parent, assignment.name),
        titled=True,
        permissions=Permissions.READ_ONLY,  # Never read: the parent's counts.
        model=assignment.model,
        effort=assignment.effort,
        index_from=None,
    )
    subagent = Subagent.objects.create(
        conversation=conversation,
        parent=parent,
        number=call.number,
        name=conversation.title,
        avoided=assignment.avoided,
        deadline=timezone.now() + LONGEST_RUN,
    )
    with creating(conversation, parent=change) as child:
        _begin(child, run, call, subagent, assignment.prompt)
    return subagent


def find(change: Change, name: str) -> Subagent:
    subagents = change.conversation.subagents
    if subagent := subagents.filter(name=name).first():
        return subagent
    names = ", ".join(subagents.order_by("-number").values_list("name", flat=True)[:NAMED])
    raise RefusalError("not_found", f"No subagent is named “{name}”. There are: {names or 'none'}.")


def steer(change: Change, run: Run, subagent: Subagent, text: str) -> None:
    if subagent.ended_at or subagent.status == RunStatus.STOPPING:
        raise RefusalError("ended", f"“{subagent}” is no longer working. Continue it instead.")
    with changing_child(change, subagent.pk) as child:
        queue.enqueue(child, _message(child, run, text, steering=True))
    recount(change)


def resume(change: Change, run: Run, call: Entry, subagent: Subagent, text: str) -> None:
    """Continue one that has ended, with its model and history."""
    if not subagent.ended_at:
        raise RefusalError("busy", f"“{subagent}” is still working. Steer it, or wait for it.")
    _check_room(change)
    if subagent.untold:
        sentence = f"“{subagent}” has only just ended. Read its report, which follows, first."
        raise RefusalError("untold", sentence)
    with changing_child(change, subagent.pk) as child:
        _begin(child, run, call, subagent, text)


def stop_by_person(subagent: Subagent, user: User) -> None:
    with changing(subagent.parent_id, even_frozen=True) as change:
        stop_subagent(change, subagent.pk, f"by {user.name}")


def patrol() -> None:
    """Tell agents of subagents that have gone quiet, and stop those that are out of time."""
    now = timezone.now()
    for parent in set(_overdue(now).values_list("parent", flat=True)):
        _catch_up(parent, now)


def _catch_up(parent: UUID, now: datetime) -> None:
    with changing(parent, even_frozen=True) as change:
        for subagent in _overdue(now).filter(parent=parent):
            if subagent.deadline <= now:
                hours = LONGEST_RUN.seconds // 3600
                stop_subagent(change, subagent.pk, f"at its limit of {hours} hours")
            else:
                change.update(subagent, quiet=True, untold=True)
                recount(change)


def _overdue(now: datetime) -> QuerySet[Subagent]:
    at_work = Subagent.objects.filter(
        ended_at=None, status__in=[RunStatus.QUEUED, RunStatus.RUNNING]
    )
    return at_work.filter(Q(deadline__lte=now) | Q(quiet=False, acted_at__lte=now - QUIET_AFTER))


def _begin(child: Change, turn: Run, call: Entry, subagent: Subagent, text: str) -> None:
    run = start_turn(child, _message(child, turn, text))
    child.update(run, parent=turn, exhausted=subagent.avoided)
    opening = child.touched[0]
    child.update(opening, details=opening.details | {"call": call.number})
    child.main.update(turn, delegated=True)


def _message(child: Change, turn: Run, text: str, *, steering: bool = False) -> Message:
    conversation = child.conversation
    return Message(
        conversation=conversation,
        author=turn.starter,
        text=text,
        model=conversation.model,
        effort=conversation.effort,
        steering=steering,
    )


def _check_room(change: Change) -> None:
    if change.conversation.delegated["active"] >= MAX_ACTIVE:
        sentence = f"{MAX_ACTIVE} subagents are working, which is the limit. Wait for one first."
        raise RefusalError("too_many_subagents", sentence)


def _free_name(parent: Conversation, name: str) -> str:
    taken = set(parent.subagents.filter(name__startswith=name).values_list("name", flat=True))
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each not in taken)
