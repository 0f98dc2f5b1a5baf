"""Finds the memories that bear on a text, and those that the model has not yet been given."""

from functools import lru_cache
from itertools import takewhile
from uuid import UUID

from django.db import connection

from agents.context import Item, View, memory_line
from agents.memories.cues import ALWAYS, cues_in
from agents.memories.models import SavedMemory
from agents.memories.shelves import Shelf, shelves_in
from conversations.details import Recalled
from conversations.models import Conversation
from conversations.statuses import EntryKind
from providers.estimate import estimate
from providers.exchange import text_of

MOST = 8  # With one message, besides those that are always given.
SHARE_OF_WINDOW = 0.05
ENDS, END_WORDS = 1000, 20  # How much of each end of a message is matched.
COMMON = 100  # Of the memories on a shelf that hold a word, only so many of the newest count.
RARE = 3  # The weight of a word that five memories hold. It is always enough.
TOOLS = ("recall", "remember")  # Their results show memories too.

# A word weighs more the fewer memories hold it. What scores far below the best is left out.
MATCH = f"""
    WITH hits AS (
        SELECT word, memory_id, count(*) OVER (PARTITION BY word) AS holders
        FROM unnest(%(shelves)s::uuid[]) AS shelves (shelf),
        unnest(%(words)s::text[]) AS words (word),
        LATERAL (
            SELECT memory_id FROM agents_cue
            WHERE shelf = shelves.shelf AND word = words.word
            ORDER BY memory_id DESC LIMIT {COMMON}
        ) cues
    ), best AS (
        SELECT memory_id, sum(ln(1 + {COMMON}::float / holders)) AS score
        FROM hits WHERE word <> '{ALWAYS}'
        GROUP BY memory_id ORDER BY score DESC, memory_id DESC LIMIT %(most)s
    )
    SELECT id, shelf, text FROM (
        SELECT memory_id, score FROM best
        WHERE score >= least(%(near)s * (SELECT max(score) FROM best), {RARE})
        UNION ALL SELECT memory_id, 'Infinity' FROM hits WHERE word = '{ALWAYS}'
    ) chosen,
    LATERAL (SELECT id, shelf, text FROM agents_savedmemory WHERE id = memory_id LIMIT 1) found
    ORDER BY score DESC, id DESC
"""


def matching(shelves: list[Shelf], words: list[str], most: int, near: float = 0) -> list[Recalled]:
    """Return the best matches, with one query. `near` is the least share of the best's score."""
    by_key = {each.key: each for each in shelves}
    with connection.cursor() as cursor:
        cursor.execute(MATCH, {"shelves": list(by_key), "words": words, "most": most, "near": near})
        found = {pk: recalled(pk, by_key[key], text) for pk, key, text in cursor.fetchall()}
    return list(found.values())


def recalled(pk: int, shelf: Shelf, text: str) -> Recalled:
    return {"id": pk, "scope": shelf.scope.value, "text": text, "private": shelf.private}


def newly_relevant(conversation: Conversation, view: View, window: int) -> list[Recalled]:
    """Return what goes with the next request. What a summary or a clear took away is new again."""
    workspace = conversation.workspace
    if conversation.parent_id or not _has_memories(workspace.pk, workspace.revision):
        return []
    if not (messages := _to_answer(view)):
        return []
    text = " ".join(text_of(each.blocks) for each in messages)
    words = {ALWAYS, *cues_in(text[:ENDS])[:END_WORDS], *cues_in(text[-ENDS:])[-END_WORDS:]}
    found = matching(shelves_in(conversation), list(words), MOST, near=0.4)
    known = _known(view) if found else ""
    room, new = window * SHARE_OF_WINDOW, []
    for memory in found:
        line = memory_line(memory)
        if f"{line}\n" not in known and (size := estimate(line)) <= room:
            new.append(memory)
            room -= size
    return new


@lru_cache(1024)
def _has_memories(workspace: UUID, _revision: UUID) -> bool:
    return SavedMemory.objects.filter(workspace=workspace).exists()


def _to_answer(view: View) -> list[Item]:
    """Return the messages since the last reply, or after a summary the request under way."""
    since = list(takewhile(lambda item: item.kind != EntryKind.REPLY, reversed(view.items)))
    messages = [item for item in since if item.kind == EntryKind.MESSAGE]
    if messages or view.summary is None:
        return messages
    replies = (item.number for item in view.items if item.kind == EntryKind.REPLY)
    if max(replies, default=0) > view.summary.number:
        return []
    earlier = [item for item in (view.pinned, *view.items) if item]
    return [item for item in earlier if item.kind == EntryKind.MESSAGE][-1:]


def _known(view: View) -> str:
    lines = [memory_line(memory) for item in view.items for memory in item.memories]
    calls = (item for item in view.items if item.kind == EntryKind.TOOL)
    lines += [text_of(call.blocks, "result") for call in calls if call.blocks[0]["name"] in TOOLS]
    return "\n".join([*lines, ""])
