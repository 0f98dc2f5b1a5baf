"""Turns a conversation's entries into what the model is shown."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db.models import Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from agents.models import Prompt
from conversations.models import Entry
from conversations.statuses import EntryKind, EntryStatus
from core.prepared import prepared
from providers.exchange import Block, Replied, Request, Result, Said, ToolSpec

STOPPED = "<note>The person stopped that turn. Do not go on with it unless they ask.</note>"
ENDINGS: dict[str, str] = {
    EntryStatus.DENIED: "The person denied this call, so it did not run.",
    EntryStatus.STOPPED: "The turn ended before this call finished.",
    EntryStatus.UNKNOWN: "This call was interrupted, and its outcome is unknown: it may or may not "
    "have taken effect. Check before repeating it.",
}


class Item(NamedTuple):
    """The part of an entry that the model's view depends on."""

    kind: str
    status: str
    blocks: list[Block]
    note: str | None = None
    signer: str | None = None


def request_for(reply: Entry, prompt: Prompt, effort: str) -> Request:
    """Return the request that `reply` answers. It is the same now and in a trace years later."""
    tools = [ToolSpec(**tool) for tool in orjson.loads(prompt.tools)]
    return Request(prompt.instructions, history(_in_view_of(reply)), tools, effort)


def history(items: Iterable[Item]) -> list[Said | Replied]:
    turns: list[Said | Replied] = []
    results: list[Result] = []  # Those of the latest reply, whose tool entries follow it.
    for kind, status, blocks, note, signer in items:
        if kind == EntryKind.MESSAGE:
            text = blocks[0]["text"]
            turns.append(Said(f"<note>{note}</note>\n{text}" if note else text))
        elif kind == EntryKind.REPLY:
            if status != EntryStatus.DONE:  # Its calls never ran, and its thinking is unsigned.
                blocks = [block for block in blocks if block["type"] == "text"]
            results = []
            turns.append(Replied(blocks, results, signer or ""))
        elif kind == EntryKind.TOOL:
            results.append(_result(status, blocks))
        elif status == EntryStatus.STOPPED:
            turns.append(Said(STOPPED))
    return turns


def _result(status: str, blocks: list[Block]) -> Result:
    text = "".join(block["text"] for block in blocks if block["type"] == "result")
    if status == EntryStatus.DENIED and text:
        text = f"Their reason: {text}"
    return Result(f"{ENDINGS.get(status, '')}\n{text}".strip("\n"), status != EntryStatus.DONE)


def _in_view_of(reply: Entry) -> list[Item]:
    rows = _rows(reply.conversation_id, reply.number, reply.details["view"])
    return [Item(kind, status, orjson.loads(blocks), *rest) for kind, status, blocks, *rest in rows]


@prepared
def _rows(conversation: UUID, before: int, seq: int) -> QuerySet[Entry, tuple[Any, ...]]:
    # Being superseded is the last change to an entry, so its `seq` says when that was.
    standing = Q(superseded=False) | Q(seq__gt=seq)
    entries = Entry.objects.filter(standing, conversation=conversation, number__lt=before)
    return (
        entries.exclude(status=EntryStatus.COMPLETED)
        .order_by("number")
        .values_list(
            "kind",
            "status",
            Cast("blocks", TextField()),
            KT("details__note"),
            KT("details__signer"),
        )
    )
