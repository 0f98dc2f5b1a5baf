"""Copies a conversation, up to a finished turn and with its files, into an independent one."""

from uuid import UUID

from asgiref.sync import async_to_sync
from django.db import connection
from django.http import Http404

from artifacts.versions import copy_to_fork
from conversations import memory, queue, state
from conversations.background.actions import has_unfinished_tasks
from conversations.background.copies import copy_tasks
from conversations.changes import Change, changing, creating
from conversations.checkouts.assigning import fork_checkout
from conversations.messages import Draft, accept
from conversations.models import Conversation
from conversations.placing import check_place
from conversations.shapes import State
from conversations.statuses import EntryKind, EntryStatus
from conversations.subagents.copies import copy_subagents
from conversations.up_next import own_row
from core.errors import RefusalError
from workspaces.models import User

# The copies belong to no run, so that a run's trace and the fork never share a row.
COPY_ENTRIES = """
    INSERT INTO conversations_entry (conversation_id, seq, number, kind, status, superseded,
                                     author_id, message_id, blocks, details, created_at, settled_at)
    SELECT %s, 1, number, kind, status, superseded,
           author_id, message_id, blocks, details - 'withheld', created_at, settled_at
    FROM conversations_entry WHERE conversation_id = %s AND number <= %s
"""


def fork_conversation(*, source: Conversation, user: User, entry: int | None = None) -> State:
    """Fork after the turn that the outcome `entry` ends; by default, the last that finished."""
    with changing(source.pk, even_frozen=True) as change:
        if change.conversation.deleted_at:
            raise Http404
        return _fork(change, user, entry, None)


def open_aside(*, conversation: Conversation, message_id: UUID, user: User) -> State:
    """Move a row of Up next into a fork that starts with it."""
    with own_row(conversation, message_id, user) as (change, message):
        if message.command:
            raise RefusalError("not_a_message", "A command cannot start a side conversation.")
        queue.remove(change, message)
        draft = Draft(message.text, message.model, message.effort, automation=message.automation)
        draft = draft.keeping(message.files, message.skills, message.page)
        return _fork(change, user, None, draft)


def _fork(original: Change, user: User, entry: int | None, draft: Draft | None) -> State:
    source, length = original.conversation, _length(original.conversation, entry)
    if source.delegated["active"]:
        sentence = "A subagent is working and may be changing files. Wait for it, or stop it."
        raise RefusalError("commands_running", sentence, status=409)
    if original.run and original.run.entries.filter(status=EntryStatus.RUNNING).exists():
        sentence = "A command is running and may be changing files. Wait for it, or stop it."
        raise RefusalError("commands_running", sentence, status=409)
    if has_unfinished_tasks(source):
        sentence = "A background task is running and may be changing files. Wait, or stop it."
        raise RefusalError("commands_running", sentence, status=409)
    fork = Conversation(
        workspace=source.workspace,
        project=source.project,
        creator=user,
        title="" if draft else f"{source.title[:193]} (fork)".strip(),
        titled=not draft,
        permissions=source.permissions,
        model=source.model,
        effort=source.effort,
        length=length,
    )
    with creating(fork) as change:
        check_place(fork)
        if source.checkout:
            fork_checkout(change, source.checkout)
        _copy_entries(fork.pk, source.pk, length)
        copy_subagents(change, source, _copy_entries)
        copy_tasks(change, source)
        copy_to_fork(source=source.pk, fork=fork.pk, length=length)
        _share_attachments(change, source)
        memory.measure_again(change)
        change.edit(editable=_editable(fork))
        if draft:
            accept(change, user, draft)
        if not source.shares_folder:
            async_to_sync(fork.sandbox.copy_from)(source.sandbox)
    return state.snapshot(fork)


def _copy_entries(to: UUID, source: UUID, length: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(COPY_ENTRIES, [to, source, length])


def _share_attachments(change: Change, source: Conversation) -> None:
    fork = change.conversation
    lists = fork.entries.filter(details__has_key="files").values_list("details__files", flat=True)
    ids = {each["file"]["id"] for files in lists for each in files}
    fork.attachments.add(*source.attachments.filter(pk__in=ids).only("pk"))
    change.edit(unplaced=[each for each in source.unplaced if each["id"] in ids or "skill" in each])


def _length(source: Conversation, entry: int | None) -> int:
    ends = source.entries.filter(kind=EntryKind.OUTCOME, superseded=False)
    numbers = ends.order_by("number").values_list("number", flat=True)
    if entry is not None and not numbers.filter(number=entry).exists():
        raise RefusalError("not_a_turn", f"Entry {entry} is not the end of a finished turn.")
    length = entry or numbers.last() or 0
    # The fork gets the files as they are now, so its agent must know what was undone.
    while source.entries.filter(number=length + 1, kind=EntryKind.UNDO).exists():
        length += 1
    return length


def _editable(fork: Conversation) -> int | None:
    standing = fork.entries.filter(superseded=False, status=EntryStatus.DONE)
    last = standing.filter(kind__in=[EntryKind.MESSAGE, EntryKind.CLEAR]).order_by("number").last()
    return last.number if last and last.kind == EntryKind.MESSAGE else None
