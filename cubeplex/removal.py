"""Takes a person out of a workspace, and ends all that they have under way in it."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from automations.schedules.actions import end_automations, pause_automations
from conversations import board, events, queue
from conversations.background.actions import stop_task, unfinished
from conversations.changes import changing
from conversations.models import Message, Run
from conversations.runs import stop_active_run
from conversations.statuses import RunStatus, TaskStatus
from workspaces.members import end_membership
from workspaces.models import Member, Token, User
from workspaces.tokens import revoke_token


@transaction.atomic
def remove_member(*, member: Member, by: User, for_site: bool = False) -> None:
    end_automations(member)
    end_membership(member=member, by=by, for_site=for_site)
    cut_off(member.user)


@transaction.atomic
def remove_token(token: Token, *, by: User) -> None:
    """Revoke it. With its last token, a service is removed as a person would be."""
    revoke_token(token, by=by)
    if token.user.service_of_id and not token.user.memberships.exists():
        cut_off(token.user)


def cut_off(user: User) -> None:
    """Once their removal or deactivation is committed, hang up on them and stop their work."""
    if not user.is_active:
        pause_automations(user)
    events.announce(events.Notice(str(user.pk), events.HANG_UP, 0, ""))
    transaction.on_commit(stop_work_of_the_departed, robust=True)
    transaction.on_commit(lambda: board.hand_back(user), robust=True)


def stop_work_of_the_departed() -> None:
    """The scheduler runs this too, for a removal that was cut short or raced with a message."""
    rows = _of_the_departed(Message.objects.all(), "author")
    runs = Run.objects.filter(ended_at=None).exclude(status=RunStatus.STOPPING)
    for conversation, person in {
        *rows.values_list("conversation", "author"),
        *_of_the_departed(runs, "starter").values_list("conversation", "starter"),
    }:
        _stop_turns(conversation, person)
    # Only now, since a run can start tasks until it is stopped.
    tasks = unfinished().filter(status=TaskStatus.RUNNING).select_related("starter")
    for task in _of_the_departed(tasks, "starter"):
        stop_task(task, by=f"the removal of {task.starter.name}")


def _of_the_departed(rows: QuerySet[Any], person: str) -> QuerySet[Any]:
    present = Member.objects.filter(
        workspace=OuterRef("conversation__workspace"), user=OuterRef(person), user__is_active=True
    )
    return rows.filter(~Exists(present))


def _stop_turns(conversation_id: UUID, person: UUID) -> None:
    with changing(conversation_id, even_frozen=True) as change:
        for message in [each for each in change.queue if each.author_id == person]:
            queue.remove(change, message)
        if change.run and change.run.starter_id == person:
            stop_active_run(change, change.run)
