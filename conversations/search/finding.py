"""Narrows a list of conversations to those that hold every word of a query."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db import connection, transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL
from rest_framework.request import Request

from conversations.search.indexing import index_for
from conversations.search.snippets import matches
from conversations.search.words import Word, look_up, split
from conversations.shapes import Match
from workspaces.access import person
from workspaces.models import User

RECENT, RECENT_ENTRIES = 200, 15_000  # How much is tested directly before the index is asked.
# A word in this many of a sample of them is quicker to go on testing than to list from the index.
SAMPLE, NEARLY_ALL = 10, 8

# `IS TRUE` and `OFFSET 0` keep the planner from trading one of these two ways for the other.
HOLDS = """
    EXISTS (
        SELECT FROM conversations_searchblock
        WHERE conversation_id = conversations_conversation.id
          AND (tokens @@ %s::tsquery) IS TRUE OFFSET 0
    )
"""
HOLDERS = "SELECT conversation_id FROM conversations_searchblock WHERE tokens @@ %s::tsquery"
INDEXED = f"(conversations_conversation.id IN (SELECT unnest(ARRAY({HOLDERS})))) IS TRUE"
TEST_RECENT = """
    WITH recent AS MATERIALIZED (
        SELECT id, sum(length) OVER (ROWS UNBOUNDED PRECEDING) <= %s AS affordable
        FROM ({listed}) AS listed (id, length)
    )
    SELECT (SELECT count(*) < %s AND bool_and(affordable) IS NOT FALSE FROM recent),
           ARRAY(
               SELECT id::text FROM recent AS conversations_conversation
               WHERE affordable AND {holds} LIMIT %s
           ),
           ARRAY[{samples}]
"""
SAMPLED = f"""(
    SELECT count(*) FROM (SELECT id FROM recent WHERE affordable LIMIT {SAMPLE})
        AS conversations_conversation
    WHERE {HOLDS}
)"""


def search_page(
    request: Request, paginator: Any, rows: QuerySet[Any], query: str
) -> list[tuple[Any, Match | None]]:
    """Return the requested page of those `rows` that hold the query's words, with their matches."""
    first = None if paginator.decode_cursor(request) else paginator.page_size + 1
    return _search(
        person(request), rows, query, first, lambda rows: paginator.paginate_queryset(rows, request)
    )


def search_first(
    user: User, rows: QuerySet[Any], query: str, count: int
) -> list[tuple[Any, Match | None]]:
    """Like `search_page`, for the first few."""
    return _search(user, rows, query, count, lambda rows: list(rows[:count]))


def _search(
    user: User,
    rows: QuerySet[Any],
    query: str,
    first: int | None,
    take: Callable[[QuerySet[Any]], list[Any]],
) -> list[tuple[Any, Match | None]]:
    typed = split(query)
    index_for(user)
    with transaction.atomic(), connection.cursor() as cursor:
        # Tokens are stored out of line, so the planner takes reading all of them to be cheap.
        cursor.execute("SET LOCAL enable_seqscan = off")
        words = [look_up(place, each) for place, each in enumerate(typed)]
        words.sort(key=lambda word: (word.count, -len(word.typed)))
        page = take(_holding(rows, words, first))
        found = matches([row.pk for row in page], words)
    return [(row, found.get(row.pk)) for row in page]


def _holding(rows: QuerySet[Any], words: list[Word], first: int | None) -> QuerySet[Any]:
    """Keep the ordered `rows` that hold all the words. With `first`, so many are enough."""
    rare = [set(word.conversations) for word in words if word.rare]
    common = [word.tsquery for word in words if not word.rare]
    if rare:
        candidates = set.intersection(*rare)
        rows = _among(rows, candidates) if candidates else rows.none()
    if not words or rows.query.is_empty():
        return rows.none()
    if not common:
        return rows
    listed, parameters = rows.values_list("pk", "length")[:RECENT].query.sql_with_params()
    holds, samples = " AND ".join([HOLDS] * len(common)), ", ".join([SAMPLED] * len(common))
    test = TEST_RECENT.format(listed=listed, holds=holds, samples=samples)
    with connection.cursor() as cursor:
        cursor.execute(test, [RECENT_ENTRIES, *parameters, RECENT, *common, first, *common])
        tested_all, found, hits = cursor.fetchone()
    if tested_all or len(found) == first:
        return _among(rows, found)
    listable = [tsquery for count, tsquery in zip(hits, common, strict=True) if count < NEARLY_ALL]
    if len(listable) > 1:  # Few hold them all, or the recent ones would have filled the page.
        rows = _among(rows, _holding_all(listable))
    elif listable:
        rows = rows.filter(RawSQL(INDEXED, listable, BooleanField()))
    tested = [tsquery for tsquery in common if tsquery not in listable]
    return rows.filter(*(RawSQL(HOLDS, [tsquery], BooleanField()) for tsquery in tested))


def _holding_all(tsqueries: list[str]) -> list[str]:
    holders = " INTERSECT ".join([HOLDERS] * len(tsqueries))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT ARRAY({holders})::text[]", tsqueries)
        return list(cursor.fetchone()[0])


def _among(rows: QuerySet[Any], ids: Iterable[str]) -> QuerySet[Any]:
    # `pk__in` would check and quote each id by itself.
    among = "conversations_conversation.id = ANY(%s::uuid[])"
    return rows.filter(RawSQL(among, [f"{{{','.join(ids)}}}"], BooleanField()))
