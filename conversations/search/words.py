"""Reads a query as words, and asks the index how rare each is."""

from dataclasses import dataclass

from django.db import connection

from conversations.search.tokens import STORED_PREFIXES, query_tokens
from core.errors import RefusalError

MAX_CHARACTERS = 200
MAX_WORDS = 16
RARE = 1000  # The most blocks that a rare word is in.

# As text, since making an object of each id would cost more than finding it.
PROBE = """
    SELECT count(*), string_agg(id::text, ','), string_agg(conversation_id::text, ',') FROM (
        SELECT id, conversation_id FROM conversations_searchblock
        WHERE tokens @@ %s::tsquery LIMIT %s
    ) found
"""


@dataclass(frozen=True)
class Word:
    """What stands between two spaces of a query. All its tokens must be in one block."""

    typed: str
    place: int  # In the query.
    tsquery: str
    count: int  # Of the blocks that hold it, as far as one more than `RARE`.
    blocks: list[str]
    conversations: list[str]

    @property
    def rare(self) -> bool:
        """Whether `blocks` and `conversations` are all that hold it."""
        return self.count <= RARE


def split(query: str) -> list[str]:
    """Return the query's words, without those that are only punctuation."""
    words = [typed for typed in dict.fromkeys(query.split()) if any(query_tokens(typed))]
    if len(query) > MAX_CHARACTERS or len(words) > MAX_WORDS:
        sentence = f"A search takes up to {MAX_WORDS} words and {MAX_CHARACTERS} characters."
        raise RefusalError("query_too_long", f"{sentence} Shorten it.")
    return words


def look_up(place: int, typed: str) -> Word:
    # A token has only letters and digits, so quotes are enough to keep it from being syntax.
    tsquery = " & ".join(
        f"'{token}':*" if len(token) > STORED_PREFIXES else f"'{token}'"
        for token in dict.fromkeys(query_tokens(typed))
    )
    with connection.cursor() as cursor:
        cursor.execute(PROBE, [tsquery, RARE + 1])
        count, blocks, conversations = cursor.fetchone()
    if not 0 < count <= RARE:
        return Word(typed, place, tsquery, count, [], [])
    return Word(typed, place, tsquery, count, blocks.split(","), conversations.split(","))
