"""What clients are shown. A snapshot, a poll and a pushed event all have the shape of `State`."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from typing_extensions import TypedDict

from conversations.details import Failure, Retry
from conversations.models import Card, Conversation, Entry, Message, Run
from conversations.statuses import CardKind, CardStatus, EntryKind, EntryStatus, RunStatus
from core.prepared import prepared
from providers.exchange import BlockType, Tokens
from providers.models import Effort
from workspaces.models import Permissions, User

PAGE = 50


class Author(TypedDict):
    id: UUID
    name: str


class Block(TypedDict):
    type: BlockType
    text: str
    name: str


class EntryState(TypedDict):
    number: int
    kind: EntryKind
    status: EntryStatus
    superseded: bool
    run: UUID | None
    message: UUID | None
    author: Author | None
    blocks: list[Block]
    text: str
    model: str
    usage: Tokens | None
    error: Failure | None
    interruptions: int
    created_at: datetime


class CardState(TypedDict):
    id: UUID
    kind: CardKind
    status: CardStatus
    entry: int
    action: str
    target: str
    risk: str
    diff: str


class ActiveRun(TypedDict):
    id: UUID
    status: RunStatus
    retry: Retry | None
    cards: list[CardState]


class QueuedMessage(TypedDict):
    id: UUID
    text: str
    author: Author
    created_at: datetime


class Row(TypedDict):
    """A conversation in the sidebar."""

    id: UUID
    workspace: UUID
    title: str
    run_status: RunStatus | None
    created_at: datetime
    active_at: datetime


class State(Row):
    """A conversation. With `reset`, `entries` is its newest page; otherwise, those that changed."""

    seq: int
    permissions: Permissions
    model: str
    effort: Effort
    usage: Tokens
    run: ActiveRun | None
    queue: list[QueuedMessage]
    entries: list[EntryState]
    reset: bool
    earlier: bool


def snapshot(conversation: Conversation, since: int | None = None) -> State:
    """Return the state of a freshly read conversation, for a client that has seen `since`.

    Its `seq` was read before the rows, so they may be newer than it says but never older.
    """
    run, queue = active_run(conversation), queue_of(conversation.pk)
    if since is not None and since <= conversation.seq:
        entries = _changed(conversation.pk, since, run.pk if run else None)
        if len(entries) <= PAGE:
            return state(conversation, run, queue, entries)
    entries = page(conversation, before=conversation.length + 1)
    earlier = bool(entries) and entries[0].number > 1
    return state(conversation, run, queue, entries) | {"reset": True, "earlier": earlier}


def page(conversation: Conversation, *, before: int) -> list[Entry]:
    return _between(conversation.pk, before - PAGE, before)  # Numbers have no holes.


def active_run(conversation: Conversation) -> Run | None:
    return next(iter(_active_runs(conversation.pk)), None)


@prepared
def queue_of(conversation: UUID) -> QuerySet[Message]:
    queue = Message.objects.filter(conversation=conversation)
    return queue.select_related("author").order_by("created_at")


def open_cards(run: Run) -> list[Card]:
    if run.status != RunStatus.WAITING:
        return []
    cards = run.cards.filter(status=CardStatus.OPEN)
    return list(cards.select_related("entry").order_by("entry__number"))


def state(
    conversation: Conversation, run: Run | None, queue: list[Message], entries: Iterable[Entry]
) -> State:
    return {
        **row(conversation, run.status if run else None),
        "seq": conversation.seq,
        "permissions": Permissions(conversation.effective_permissions),
        "model": conversation.model,
        "effort": Effort(conversation.effort),
        "usage": conversation.usage,
        "run": _run(run) if run else None,
        "queue": [_queued(message) for message in queue],
        "entries": [entry_state(entry) for entry in sorted(entries, key=lambda e: e.number)],
        "reset": False,
        "earlier": False,
    }


def row(conversation: Conversation, run_status: str | None) -> Row:
    return {
        "id": conversation.pk,
        "workspace": conversation.workspace_id,
        "title": conversation.title,
        "run_status": RunStatus(run_status) if run_status else None,
        "created_at": conversation.created_at,
        "active_at": conversation.active_at,
    }


def entry_state(entry: Entry) -> EntryState:
    details = entry.details
    return {
        "number": entry.number,
        "kind": EntryKind(entry.kind),
        "status": EntryStatus(entry.status),
        "superseded": entry.superseded,
        "run": entry.run_id,
        "message": entry.message_id,
        "author": _author(entry.author) if entry.author else None,
        "blocks": [
            {"type": block["type"], "text": block["text"], "name": block.get("name", "")}
            for block in entry.blocks
        ],
        "text": entry.text,
        "model": details.get("model", ""),
        "usage": details.get("usage"),
        "error": details.get("error"),
        "interruptions": details.get("interruptions", 0),
        "created_at": entry.created_at,
    }


def card_state(card: Card) -> CardState:
    return {
        "id": card.pk,
        "kind": CardKind(card.kind),
        "status": CardStatus(card.status),
        "entry": card.entry.number,
        "action": card.content["action"],
        "target": card.content["target"],
        "risk": card.content["risk"],
        "diff": card.content["diff"],
    }


@prepared
def _active_runs(conversation: UUID) -> QuerySet[Run]:
    return Run.objects.filter(conversation=conversation, ended_at=None)


@prepared
def _between(conversation: UUID, first: int, end: int) -> QuerySet[Entry]:
    return _entries(conversation).filter(number__gte=first, number__lt=end).order_by("number")


@prepared
def _changed(conversation: UUID, since: int, run: UUID | None) -> QuerySet[Entry]:
    # Streaming text is saved without raising `seq`, so it always counts as changed.
    changed = Q(seq__gt=since) | Q(run=run, status=EntryStatus.STREAMING)
    return _entries(conversation).filter(changed)[: PAGE + 1]


def _entries(conversation: UUID) -> QuerySet[Entry]:
    return Entry.objects.filter(conversation=conversation).select_related("author")


def _run(run: Run) -> ActiveRun:
    cards = [card_state(card) for card in open_cards(run)]
    return {"id": run.pk, "status": RunStatus(run.status), "retry": run.retry, "cards": cards}


def _queued(message: Message) -> QueuedMessage:
    return {
        "id": message.pk,
        "text": message.text,
        "author": _author(message.author),
        "created_at": message.created_at,
    }


def _author(user: User) -> Author:
    return {"id": user.pk, "name": user.name}
