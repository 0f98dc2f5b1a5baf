"""Every write to a conversation: lock its row, change rows, commit, then announce."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from conversations import events, milestones, state
from conversations.models import Conversation, Entry, Message, Run
from conversations.search.texts import concerns_search
from conversations.shapes import Row, State
from conversations.statuses import ACTIVE, NEXT_RUN_STATUSES, EntryKind, EntryStatus, RunStatus
from conversations.subagents import standing
from conversations.visibility import EVERYONE, audience, topic_for
from core.api import NOT_FOUND
from core.errors import RefusalError
from core.prepared import prepared


class Change:
    """One transaction on one locked conversation. It becomes one event, with the next `seq`."""

    result: State  # What the event said, once the change has ended.

    def __init__(
        self, conversation: Conversation, run: Run | None, parent: "Change | None" = None
    ) -> None:
        self.conversation = conversation
        self.run = run  # The active one.
        self.ended: Run | None = None
        self.parent = parent  # A subagent's change is always part of one of its parent.
        self.seq = conversation.seq + 1
        self.notices: list[events.Notice] = []  # Sent after its own, in the same message.
        self._row = self._sidebar_row()
        self._was_deleted = bool(conversation.deleted_at)
        self._entries: dict[int, Entry] = {}
        self._fields: set[str] = set()
        self._run_fields: set[str] = set()  # Saved together, since most changes set several.

    @property
    def main(self) -> "Change":
        return self.parent or self

    @property
    def turn(self) -> Run:
        """The main conversation's active run, which outlasts those of its subagents."""
        assert self.main.run
        return self.main.run

    @property
    def touched(self) -> list[Entry]:
        return list(self._entries.values())

    @cached_property
    def queue(self) -> list[Message]:
        return state.queue_of(self.conversation.pk)

    def add(self, kind: EntryKind, **fields: Any) -> Entry:
        """Append an entry, as part of the active run."""
        self.edit(length=self.conversation.length + 1)
        entry = Entry.objects.create(
            conversation=self.conversation,
            number=self.conversation.length,
            seq=self.seq,
            kind=kind,
            run=self.run,
            **fields,
        )
        self._entries[entry.number] = entry
        return entry

    def edit(self, **fields: Any) -> None:
        """Change the conversation's own fields. With none, note that Up next or a card changed."""
        for name, value in fields.items():
            setattr(self.conversation, name, value)
        self._fields.update(fields, ["seq"])

    def update(self, row: models.Model, **fields: Any) -> None:
        """Change an entry, run, card or message of the conversation."""
        if isinstance(row, Entry):
            fields["seq"] = self.seq
            self._entries[row.number] = row
        for name, value in fields.items():
            setattr(row, name, value)
        if row is self.run:
            self._run_fields.update(fields)
        else:
            row.save(update_fields=fields)
        self.edit()

    def hear(self, speaker: UUID) -> None:
        """Note who has a say in the turn, whose starter's credentials must not serve others.

        What is said to a subagent can reach its parent, and the other way round, so all count.
        """
        if (turn := self.main.run) and turn.starter_id != speaker:
            self.main.update(turn, interjections=turn.interjections + 1)

    def settle(self, entry: Entry, status: EntryStatus, **fields: Any) -> None:
        """Give an entry its final status."""
        self.update(entry, status=status, settled_at=timezone.now(), **fields)

    def settle_call(self, call: Entry, status: EntryStatus, result: str) -> None:
        blocks = [{"type": "result", "text": result}] if result else []
        self.settle(call, status, blocks=call.blocks + blocks)

    def move(self, run: Run, status: RunStatus, **fields: Any) -> None:
        if status not in NEXT_RUN_STATUSES[run.status]:
            raise ValueError(f"A {run.status} run cannot become {status}.")
        self.update(run, status=status, **fields)
        if status not in ACTIVE:
            self._save_run()
            self.run, self.ended = None, run

    def afterwards(self, action: Callable[..., None], *args: Any) -> None:
        """Do something once the change is committed. Its failure does not fail the change."""
        transaction.on_commit(lambda: action(*args), robust=True)

    def _finish(self) -> None:
        if not self._fields:
            return
        conversation = self.conversation
        conversation.seq = self.seq
        self._save_run()
        if conversation.listed and not self.parent:
            self._leave_for_search()
        if conversation._state.adding:
            conversation.save(force_insert=True)
        else:
            conversation.save(update_fields=self._fields)
        if self.parent:
            return standing.mirror(self)
        milestones.note_status(self, was=self._row["status"])
        self.result = state.state(conversation, self.run, self.queue, self._entries.values())
        events.announce(*self._notices())

    def _notices(self) -> list[events.Notice]:
        conversation = self.conversation
        if conversation.deleted_at:
            return events.access_narrowed(conversation, audience(conversation))
        notices = [events.notice(conversation.pk, {"type": "change", **self.result})]
        if self._row["open"] and not conversation.open:
            everyone = topic_for(conversation.workspace_id, EVERYONE)
            notices = [*events.access_narrowed(conversation, everyone), *notices]
        row = self._sidebar_row()
        if conversation.listed and (row != self._row or self.seq == 1 or self._was_deleted):
            notices.append(events.notice(audience(conversation), {"type": "row", **row}))
        return notices + self.notices

    def _leave_for_search(self) -> None:
        """Note where the index is now behind. That commits with the change, and costs no query."""
        behind = [number for number, entry in self._entries.items() if concerns_search(entry)]
        if behind or "title" in self._fields:
            earlier = self.conversation.index_from or self.conversation.length + 1
            self.edit(index_from=min([earlier, *behind]))

    def _save_run(self) -> None:
        if self.run:
            self.run.save(update_fields=self._run_fields)
            self._run_fields = set()

    def _sidebar_row(self) -> Row:
        return state.row(self.conversation, self.run.status if self.run else None)


def check_changeable(conversation: Conversation | None) -> None:
    """The rule that freezes an archived or deleted conversation."""
    if conversation is None or conversation.deleted_at:
        raise NOT_FOUND.again()
    if conversation.archived_at:
        sentence = "This conversation is archived. Restore it first."
        raise RefusalError("archived", sentence, status=409)


@contextmanager
def changing(conversation_id: UUID, *, even_frozen: bool = False) -> Iterator[Change]:
    """`even_frozen` is for tidying, for winding work up, and for holding it still to read it."""
    with transaction.atomic():
        conversation = next(iter(_lock(conversation_id)), None)
        if not even_frozen:
            check_changeable(conversation)
        if conversation is None:
            raise Conversation.DoesNotExist
        # A second query: a join would show the run as it was before we waited for the lock.
        change = Change(conversation, state.active_run(conversation))
        if str(conversation.pk) == str(conversation_id):
            yield change
        else:
            with changing_child(change, conversation_id) as child:
                yield child
        if change.run and change.run.awaiting and change._fields:
            from conversations.runs import review_wait  # That module is built on this one.

            review_wait(change, change.run)
        change._finish()


@contextmanager
def changing_child(parent: Change, conversation_id: UUID) -> Iterator[Change]:
    """Change a subagent's conversation, which its parent's lock covers."""
    conversation = Conversation.objects.get(pk=conversation_id)
    conversation.parent, conversation.workspace = parent.conversation, parent.conversation.workspace
    change = Change(conversation, state.active_run(conversation), parent)
    yield change
    change._finish()


@contextmanager
def creating(conversation: Conversation, parent: Change | None = None) -> Iterator[Change]:
    """Like `changing`, for an unsaved conversation. It is assigned to its creator."""
    conversation.assignee_id = conversation.creator_id
    with transaction.atomic():
        change = Change(conversation, None, parent)  # Saved last: keys are checked at commit.
        change.queue = []
        change.edit()
        yield change
        change._finish()


@prepared
def _lock(conversation_id: UUID) -> models.QuerySet[Conversation]:
    """Lock the conversation, or its parent if it is a subagent's."""
    root = Conversation.objects.filter(pk=conversation_id).values(root=Coalesce("parent", "pk"))
    locked = Conversation.objects.select_for_update(of=["self"], no_key=True)
    return locked.select_related("workspace").filter(pk=models.Subquery(root))
