"""Gives a fork its own copies of the subagents, as they stood at the turn where it begins."""

from collections.abc import Callable
from uuid import UUID

from conversations import memory
from conversations.changes import Change, creating
from conversations.models import Conversation
from conversations.statuses import EntryKind, RunStatus
from conversations.subagents.models import Subagent
from conversations.subagents.standing import recount

CopyEntries = Callable[[UUID, UUID, int], None]


def copy_subagents(change: Change, source: Conversation, copy_entries: CopyEntries) -> None:
    if not source.delegated["total"]:
        return
    fork = change.conversation
    for subagent in source.subagents.filter(number__lte=fork.length).select_related("conversation"):
        _copy(change, subagent, copy_entries)
    recount(change)


def _copy(change: Change, subagent: Subagent, copy_entries: CopyEntries) -> None:
    fork, original = change.conversation, subagent.conversation
    entries = original.entries.order_by("number")
    later = entries.filter(details__call__gt=fork.length).first()
    kept = entries.filter(number__lt=later.number) if later else entries
    outcome = kept.filter(kind=EntryKind.OUTCOME).latest("number")
    conversation = Conversation(
        parent=fork,
        workspace=fork.workspace,
        creator_id=fork.creator_id,
        title=original.title,
        titled=True,
        permissions=original.permissions,
        model=original.model,
        effort=original.effort,
        length=outcome.number,
        index_from=None,
    )
    reply = kept.filter(kind=EntryKind.REPLY, superseded=False).last()
    report = reply.text if reply and outcome.status == RunStatus.COMPLETED else ""
    Subagent.objects.create(
        conversation=conversation,
        parent=fork,
        number=subagent.number,
        name=subagent.name,
        avoided=subagent.avoided,
        status=outcome.status,
        report=report or outcome.details.get("error", {}).get("message", ""),
        started_at=kept.filter(details__has_key="call").latest("number").created_at,
        acted_at=outcome.created_at,
        ended_at=outcome.created_at,
    )
    with creating(conversation, parent=change) as child:
        copy_entries(conversation.pk, original.pk, outcome.number)
        memory.measure_again(child)
