"""Reads a conversation as clients see it."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet

from conversations.details import Automated
from conversations.models import Card, Conversation, Entry, Message, Run
from conversations.shapes import (
    ActiveRun,
    Author,
    CardState,
    EntryState,
    Held,
    QueuedMessage,
    Row,
    SentBy,
    State,
    TurnChanges,
)
from conversations.skills import names_of
from conversations.statuses import (
    CardKind,
    CardStatus,
    Command,
    ConversationStatus,
    EntryKind,
    EntryStatus,
    Hold,
    RunStatus,
)
from conversations.subagents.standing import tag
from core.prepared import prepared
from providers.models import Effort
from workspaces.models import Permissions, User

PAGE = 50
PREVIEW = 4000  # Characters of a row of Up next, all of which travels with every event.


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
    return queue.select_related("author").order_by("position")


def open_cards(run: Run) -> list[Card]:
    if run.status != RunStatus.WAITING:
        return []
    cards = run.cards.filter(status=CardStatus.OPEN)
    return list(cards.select_related("entry").order_by("entry__number"))


def cards_shown(run: Run) -> list[CardState]:
    """Return the open cards of a run and of its subagents."""
    cards = open_cards(run)
    if run.delegated and not run.ended_at:
        theirs = Card.objects.filter(run__parent=run, status=CardStatus.OPEN)
        cards += theirs.select_related("entry", "run__conversation__as_subagent").order_by("entry")
    return [card_state(card) for card in cards]


def state(
    conversation: Conversation, run: Run | None, queue: list[Message], entries: Iterable[Entry]
) -> State:
    closed = conversation.frozen or conversation.status == ConversationStatus.COMPLETED
    return {
        **row(conversation, run.status if run else None),
        "seq": conversation.seq,
        "checkout": conversation.checkout_id is not None,
        "permissions": Permissions(conversation.effective_permissions),
        "model": conversation.model,
        "effort": Effort(conversation.effort),
        "usage": conversation.usage,
        "run": _run(run) if run else None,
        "queue": [queued(message, run) for message in queue],
        "held": _held(conversation, run) if queue else None,
        "memory": conversation.memory,
        "tasks": conversation.tasks,
        "subagents": conversation.delegated,
        "pull_request": conversation.pull_request,
        "generation": conversation.generation,
        "editable": None if run or closed else conversation.editable,
        "entries": [entry_state(entry) for entry in sorted(entries, key=lambda e: e.number)],
        "reset": False,
        "earlier": False,
    }


def row(conversation: Conversation, run_status: str | None) -> Row:
    return {
        "id": conversation.pk,
        "workspace": conversation.workspace_id,
        "project": conversation.project_id,
        "title": conversation.title,
        "creator": conversation.creator_id,
        "assignee": conversation.assignee_id,
        "status": status_of(conversation),
        "open": conversation.open,
        "archived": conversation.archived_at is not None,
        "run_status": RunStatus(run_status) if run_status else None,
        "created_at": conversation.created_at,
        "active_at": conversation.active_at,
    }


def status_of(conversation: Conversation) -> ConversationStatus:
    if conversation.archived_at:
        return ConversationStatus.ARCHIVED
    return ConversationStatus(conversation.status)


def entry_state(entry: Entry) -> EntryState:
    details = entry.details
    return {
        "number": entry.number,
        "kind": EntryKind(entry.kind),
        "status": EntryStatus(entry.status),
        "superseded": entry.superseded,
        "replaced_by": details.get("replaced_by"),
        "steered": "steered" in details and "answer" not in details,
        "command": details.get("command"),
        "run": entry.run_id,
        "message": entry.message_id,
        "author": author_of(entry),
        "automation": _sent_by(details["automation"]) if "automation" in details else None,
        "blocks": [
            {"type": block["type"], "text": block["text"], "name": block.get("name", "")}
            for block in entry.blocks
        ],
        "text": entry.text,
        "files": [each["file"] for each in details.get("files", ())],
        "skills": names_of(details.get("skills", ())),
        "left_out": details.get("left_out", []),
        "sources": details.get("sources", []),
        "memories": details.get("memories", []),
        "model": details.get("model", ""),
        "usage": details.get("usage"),
        "error": details.get("error"),
        "interruptions": details.get("interruptions", 0),
        "changes": _changes(entry),
        "artifact": details.get("artifact"),
        "background": details.get("background", False),
        "task": details.get("task"),
        "subagent": details.get("subagent"),
        "news": details.get("news", ""),
        "started_at": details.get("started_at"),
        "created_at": entry.created_at,
    }


def card_state(card: Card) -> CardState:
    subagent = card.run.conversation.as_subagent if card.run.parent_id else None
    return {
        "id": card.pk,
        "kind": CardKind(card.kind),
        "status": CardStatus(card.status),
        "entry": subagent.number if subagent else card.entry.number,
        "subagent": tag(subagent) if subagent else None,
        "action": card.content.get("action", ""),
        "target": card.content.get("target", ""),
        "risk": card.content.get("risk", ""),
        "diff": card.content.get("diff", ""),
        "arguments": card.content.get("arguments", ""),
        "owner": card.content.get("owner"),
        "questions": card.content.get("questions", []),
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
    return {
        "id": run.pk,
        "status": RunStatus(run.status),
        "starter": run.starter_id,
        "command": Command(run.command) if run.command else None,
        "retry": run.retry,
        "folder": run.folder,
        "awaits_subagents": bool(run.awaiting),
        "cards": cards_shown(run),
    }


def queued(message: Message, run: Run | None, *, whole: bool = False) -> QueuedMessage:
    at_card = run is not None and run.status == RunStatus.WAITING and not run.awaiting
    return {
        "id": message.pk,
        "text": message.text if whole else message.text[:PREVIEW],
        "shortened": not whole and len(message.text) > PREVIEW,
        "files": [each["file"] for each in message.files],
        "skills": names_of(message.skills),
        "author": _author(message.author),
        "automation": message.automation and message.automation["name"],
        "model": message.model,
        "effort": Effort(message.effort),
        "command": message.command,
        "status": ("guidance" if at_card else "steering") if message.steering else "waiting",
        "steerable": not message.steering and message.can_steer(run),
        "created_at": message.created_at,
    }


def _sent_by(mark: Automated) -> SentBy:
    payload = mark["payload"][:PREVIEW] + "…" * (len(mark["payload"]) > PREVIEW)
    return SentBy(name=mark["name"], permissions=Permissions(mark["permissions"]), payload=payload)


def _changes(entry: Entry) -> TurnChanges | None:
    if problem := entry.details.get("unrecorded"):
        return TurnChanges(files=0, added=0, removed=0, paths=[], undone=False, problem=problem)
    if not (changes := entry.details.get("changes")):
        return None
    return {
        "files": changes["files"],
        "added": changes["added"],
        "removed": changes["removed"],
        "paths": changes["paths"],
        "undone": entry.details.get("undone", False),
        "problem": "",
    }


def _held(conversation: Conversation, run: Run | None) -> Held | None:
    code = Hold.CARD if run and run.status == RunStatus.WAITING else conversation.paused
    return {"code": Hold(code), "message": Hold(code).label} if code else None


def _author(user: User) -> Author:
    return {"id": user.pk, "name": user.name}


def author_of(entry: Entry) -> Author | None:
    if entry.author:
        return _author(entry.author)
    name = entry.details.get("author")
    if name and not entry.details.get("from_parent"):
        name += " (imported)"
    return {"id": None, "name": name} if name else None
