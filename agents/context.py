"""Turns a conversation's entries into what the model is shown."""

from collections.abc import Iterable
from typing import NamedTuple

import orjson
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from agents.models import Prompt
from conversations.details import Details
from conversations.models import Entry
from conversations.statuses import EntryKind, EntryStatus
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
    details: Details


def request_for(reply: Entry, prompt: Prompt, effort: str) -> Request:
    """Return the request that `reply` answers. It is the same now and in a trace years later."""
    tools = [ToolSpec(**tool) for tool in orjson.loads(prompt.tools)]
    return Request(prompt.instructions, history(_in_view_of(reply)), tools, effort)


def history(items: Iterable[Item]) -> list[Said | Replied]:
    turns: list[Said | Replied] = []
    results: list[Result] = []  # Those of the latest reply, whose tool entries follow it.
    for kind, status, blocks, details in items:
        if kind == EntryKind.MESSAGE:
            note = f"<note>{details['note']}</note>\n" if "note" in details else ""
            turns.append(Said(note + blocks[0]["text"]))
        elif kind == EntryKind.REPLY:
            if status != EntryStatus.DONE:  # Its calls never ran, and its thinking is unsigned.
                blocks = [block for block in blocks if block["type"] == "text"]
            results = []
            turns.append(Replied(blocks, results, details.get("signer", "")))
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
    # Being superseded is the last change to an entry, so its `seq` says when that was.
    standing = Q(superseded=False) | Q(seq__gt=reply.details["view"])
    entries = Entry.objects.filter(
        standing, conversation=reply.conversation_id, number__lt=reply.number
    ).exclude(status=EntryStatus.COMPLETED)
    rows = entries.order_by("number").values_list(
        "kind", "status", Cast("blocks", TextField()), Cast("details", TextField())
    )
    return [Item(k, s, orjson.loads(blocks), orjson.loads(more)) for k, s, blocks, more in rows]
