"""Brings the index up to date with conversations whose `index_from` says that it is behind."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from conversations.models import Conversation
from conversations.search.blocks import TITLE, Block, pack
from conversations.search.texts import SEARCHED, TEXT
from conversations.visibility import with_readers
from core.prepared import prepared
from workspaces.models import User

QUIET = timedelta(seconds=10)  # Workers wait this long, so most turns are indexed once, afterwards.
# What one round takes on: so many conversations, and so much of each.
CONVERSATIONS, ENTRIES, CHARACTERS = 20, 200, 300_000

# One statement, so that `seq` and the texts are of one moment. It goes back to a block's start.
READ = f"""
    SELECT id, seq, index_from, title, start, texts.numbers, texts.bodies
    FROM conversations_conversation conversation,
    LATERAL (
        SELECT greatest(max(first), 1) AS start FROM conversations_searchblock
        WHERE conversation_id = conversation.id AND first <= index_from
    ) block,
    LATERAL (
        SELECT array_agg(number ORDER BY number) AS numbers,
               array_agg(body ORDER BY number) AS bodies
        FROM (
            SELECT number, {TEXT} AS body FROM conversations_entry entry
            WHERE conversation_id = conversation.id AND number >= start AND {SEARCHED}
            ORDER BY number LIMIT %s
        ) page
    ) texts
    WHERE id = ANY(%s) AND index_from IS NOT NULL
"""
# Leaves out whatever has changed since it was read, or is changing now.
CLAIM = """
    WITH unchanged AS (
        SELECT id, rest FROM conversations_conversation
        JOIN unnest(%s::uuid[], %s::bigint[], %s::int[], %s::int[])
            AS seen (id, seq, index_from, rest) USING (id, seq, index_from)
        FOR NO KEY UPDATE OF conversations_conversation SKIP LOCKED
    )
    UPDATE conversations_conversation conversation SET index_from = rest FROM unchanged
    WHERE conversation.id = unchanged.id RETURNING conversation.id
"""
DELETE = f"""
    DELETE FROM conversations_searchblock USING unnest(%s::uuid[], %s::int[]) AS redone (id, start)
    WHERE conversation_id = redone.id AND (first >= start OR first = {TITLE})
"""
INSERT = "COPY conversations_searchblock (conversation_id, first, entries, tokens) FROM STDIN"


class Update(NamedTuple):
    id: UUID
    seq: int
    index_from: int
    rest: int | None  # Where the next round goes on, if this one does not reach the end.
    start: int
    rows: list[tuple[int, list[int], str]]


def index_conversation(conversation_id: UUID) -> None:
    """Index all of a conversation whose rows were made in bulk, without waiting for a worker."""
    Conversation.objects.filter(pk=conversation_id).update(index_from=1)
    while any(update.rest for update in index([conversation_id])):
        pass


def index_quiet() -> bool:
    """Do a round of a worker's duty, and say whether it got anything done."""
    return bool(index(_quiet()))


def index_for(user: User) -> None:
    """Do a round for someone about to search, who should find what was said a moment ago."""
    index(_behind_for(user.pk))


def index(conversations: Sequence[UUID]) -> list[Update]:
    """Do a round, and return what was written. No lock is held while tokens are made."""
    if not conversations:
        return []
    with connection.cursor() as cursor:
        cursor.execute(READ, [ENTRIES, list(conversations)])
        updates = [_prepare(*row) for row in cursor.fetchall()]
    return _write(updates) if updates else []


def _prepare(
    pk: UUID, seq: int, index_from: int, title: str, start: int, numbers: Any, bodies: Any
) -> Update:
    texts, size = [], 0
    rest = numbers[-1] + 1 if numbers and len(numbers) == ENTRIES else None
    for number, body in zip(numbers or (), bodies or (), strict=True):
        if size > CHARACTERS and number > index_from:
            rest = number
            break
        texts.append((number, body))
        size += len(body)
    blocks: list[Block] = [*pack([(TITLE, title)]), *pack(texts)]
    rows = [(block.entries[0], block.entries, block.tsvector()) for block in blocks]
    return Update(pk, seq, index_from, rest, start, rows)


def _write(updates: list[Update]) -> list[Update]:
    with transaction.atomic(), connection.cursor() as cursor:
        seen = [(each.id, each.seq, each.index_from, each.rest) for each in updates]
        cursor.execute(CLAIM, [list(column) for column in zip(*seen, strict=True)])
        claimed = {pk for (pk,) in cursor.fetchall()}
        updates = [each for each in updates if each.id in claimed]
        cursor.execute(DELETE, [[each.id for each in updates], [each.start for each in updates]])
        with connection.wrap_database_errors, cursor.copy(INSERT) as copy:
            for update in updates:
                for row in update.rows:
                    copy.write_row((update.id, *row))
    return updates


@prepared
def _quiet() -> QuerySet[Conversation, UUID]:
    return _behind(Conversation.objects.filter(deleted_at=None, active_at__lt=Now() - QUIET))


@prepared
def _behind_for(user_id: UUID) -> QuerySet[Conversation, UUID]:
    return _behind(with_readers().filter(reader=user_id))


def _behind(conversations: QuerySet[Conversation]) -> QuerySet[Conversation, UUID]:
    behind = conversations.filter(index_from__isnull=False).order_by("-active_at")
    return behind.values_list("pk", flat=True)[:CONVERSATIONS]
