"""Finds the entry that best shows why a conversation matched, and cuts a snippet from it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import connection

from conversations.search.blocks import ANCHOR, TITLE
from conversations.search.texts import TEXT
from conversations.search.tokens import RUN, START, plain, query_tokens
from conversations.search.words import MAX_CHARACTERS, Word
from conversations.shapes import Match

BEFORE, AFTER = 30, 120  # Characters around the match.
STRIDE = 2000  # A long text is folded in windows this far apart.
SPACES = re.compile(r"\s+")

# Deleting a token that no block has reads its tokens once, where each test would read them again.
NEWEST = f"""
    SELECT wanted.id, entry.number, {TEXT}
    FROM unnest(%(conversations)s::uuid[]) AS wanted (id),
    LATERAL (
        SELECT entries[place] AS number
        FROM (
            SELECT entries, ts_delete(tokens, '-') AS tokens FROM conversations_searchblock
            WHERE conversation_id = wanted.id AND first > {TITLE}
              AND (%(blocks)s::bigint[] IS NULL OR id = ANY(%(blocks)s::bigint[])) IS TRUE
            ORDER BY first DESC OFFSET 0
        ) block,
        generate_series(cardinality(entries), 1, -1) AS place
        WHERE tokens @@ %(query)s::tsquery
          AND tokens @@ tsquery_phrase(%(anchor)s::tsquery, %(query)s::tsquery, place)
        LIMIT 1
    ) hit,
    LATERAL (
        SELECT number, blocks, details FROM conversations_entry
        WHERE conversation_id = wanted.id AND number = hit.number OFFSET 0
    ) entry
"""


def matches(conversations: Sequence[UUID], words: list[Word]) -> dict[UUID, Match]:
    """Return a match for each conversation, but for those that matched by title alone."""
    found: dict[UUID, Match] = {}
    for word, tsquery in _attempts(words):
        if not (wanted := [str(pk) for pk in conversations if pk not in found]):
            break
        patterns = _patterns(word, words)
        parameters = {
            "conversations": f"{{{','.join(wanted)}}}",
            "blocks": f"{{{','.join(word.blocks)}}}" if word.rare else None,
            "query": tsquery,
            "anchor": ANCHOR,
        }
        with connection.cursor() as cursor:
            cursor.execute(NEWEST, parameters)
            for pk, number, text in cursor.fetchall():
                spans = (span for pattern in patterns for span in _spans(text, pattern))
                if span := next(spans, None):
                    found[pk] = _cut(number, text, *span)
    return found


def _attempts(words: list[Word]) -> Iterator[tuple[Word, str]]:
    """An entry with all the words is best, then one with the rarest, then one with part of any."""
    if len(words) > 1:
        yield words[0], " & ".join(word.tsquery for word in words)
    yield from ((word, word.tsquery) for word in words)
    yield from ((word, word.tsquery.replace("&", "|")) for word in words if "&" in word.tsquery)


def _patterns(word: Word, words: list[Word]) -> list[str]:
    """Return what to mark, the best first: the whole query, the word, or a part of the word."""
    phrase = " ".join(each.typed for each in sorted(words, key=lambda each: each.place))
    typed = [plain(each).casefold() for each in (phrase, word.typed)]
    parts = ["".join(run) for run in RUN.findall(typed[1])] + list(query_tokens(word.typed))
    return list(dict.fromkeys([*typed, *sorted(parts, key=len, reverse=True)]))


def _spans(text: str, pattern: str) -> Iterator[tuple[int, int]]:
    """Yield where in the original text the pattern is found, at the start of a token."""
    for offset in range(0, len(text), STRIDE):
        window = text[offset : offset + STRIDE + 4 * MAX_CHARACTERS]
        bare = plain(window)
        folded = bare.casefold()
        at = folded.find(pattern, 2 if offset else 0)  # The window may begin inside a word.
        while at >= 0 and not START.match(bare, at):
            at = folded.find(pattern, at + 1)
        if at >= 0:
            start, end = _unfold(window, bare, at, at + len(pattern))
            yield offset + start, offset + end


def _unfold(text: str, bare: str, start: int, end: int) -> tuple[int, int]:
    """Turn a span of `bare` into the span of whole characters, with their accents, that made it."""
    if text == bare:
        return start, end
    cuts = range(len(text) + 1)

    def length(cut: int) -> int:
        return len(plain(text[:cut]))

    end = length(bisect_left(cuts, end, key=length))  # It may fall within a ligature.
    return bisect_right(cuts, start, key=length) - 1, bisect_right(cuts, end, key=length) - 1


def _cut(entry: int, text: str, start: int, end: int) -> Match:
    before, after = text[max(start - BEFORE, 0) : start], text[end : end + AFTER]
    before, after = SPACES.sub(" ", before), SPACES.sub(" ", after)
    if start > BEFORE:
        before = "…" + (before.partition(" ")[2] or before)
    if end + AFTER < len(text):
        after = (after.rpartition(" ")[0] or after) + "…"
    return Match(entry=entry, before=before.lstrip(), text=text[start:end], after=after.rstrip())
