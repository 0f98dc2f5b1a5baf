"""Writes a conversation out as JSON or Markdown, a page of entries at a time."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from conversations.models import Conversation, Entry
from conversations.private import holds_private_result, without_result
from conversations.state import entry_state
from conversations.subagents.models import Subagent
from core.database import database
from core.errors import RefusalError
from core.formats import to_json
from transfer import markdown

FORMAT, VERSION = "cubeplex.conversation", 1
PAGE = 200

Exported = dict[str, Any]


async def as_json(conversation: Conversation) -> AsyncIterator[bytes]:
    head = {
        "format": FORMAT,
        "version": VERSION,
        "title": conversation.title,
        "created_at": conversation.created_at,
        "active_at": conversation.active_at,
        "usage": conversation.usage,
    }
    yield to_json(head)[:-1] + b',"entries":['
    async for page in _pages(conversation, _json_line):
        yield page
    yield b"\n]"
    for place, subagent in enumerate(subagents := await database(_subagents, conversation)):
        child = subagent.conversation
        head = {"name": subagent.name, "status": subagent.status, "usage": child.usage}
        yield (b",\n" if place else b',"subagents":[\n') + to_json(head)[:-1] + b',"entries":['
        async for page in _pages(child, _json_line):
            yield page
        yield b"\n]}"
    yield b"]}\n" if subagents else b"}\n"


async def as_markdown(conversation: Conversation) -> AsyncIterator[bytes]:
    children = [each.conversation for each in await database(_subagents, conversation)]
    for part in (conversation, *children):
        yield markdown.heading(f"Subagent: {part}" if part.parent_id else str(part)).encode()
        async for page in _pages(part, lambda entry: markdown.section(entry).encode()):
            yield page


def _subagents(conversation: Conversation) -> list[Subagent]:
    return list(conversation.subagents.select_related("conversation").order_by("number"))


def _json_line(entry: Exported) -> bytes:
    return (b",\n" if entry["number"] > 1 else b"\n") + to_json(entry)


async def _pages(
    conversation: Conversation, write: Callable[[Exported], bytes]
) -> AsyncIterator[bytes]:
    def page(numbers: range) -> bytes:
        entries = conversation.entries.filter(number__range=(numbers[0], numbers[-1]))
        found = list(entries.select_related("author").order_by("number"))
        if len(found) < len(numbers):
            raise RefusalError("not_found", "The conversation was purged.", status=404)
        return b"".join(write(_exported(entry, conversation.length)) for entry in found)

    numbers = range(1, conversation.length + 1)
    for start in range(0, len(numbers), PAGE):
        yield await database(page, numbers[start : start + PAGE])


def _exported(entry: Entry, length: int) -> Exported:
    """Start from what readers are shown, so that no signature or provider's address gets out."""
    shown = entry_state(entry)
    if holds_private_result(entry):
        shown["blocks"] = without_result(shown["blocks"])
    error, task, changes = shown["error"], shown["task"], shown["changes"]
    files = [*(file["name"] for file in shown["files"]), *shown["left_out"]]
    if shown["artifact"]:
        files.append(shown["artifact"]["path"])
    if changes:
        files += changes["paths"]
    optional = {
        "author": entry.author.name if entry.author else entry.details.get("author"),
        "blocks": [
            {key: value for key, value in block.items() if value or key == "text"}
            for block in shown["blocks"]
        ],
        "files": files,
        "sources": shown["sources"],
        "changed": changes and changes["files"] > len(changes["paths"]) and changes["files"],
        "error": error and {"message": error["message"], "raw": error["raw"]},
        "task": task and {key: value for key, value in task.items() if key != "number"},
        "kept_from": entry.details.get("kept_from"),
        "pinned": entry.details.get("pinned"),
        "model": shown["model"],
        "usage": shown["usage"],
        "command": shown["command"],
        "steered": shown["steered"],
        "interruptions": shown["interruptions"],
    }
    if (shown["replaced_by"] or 0) <= length:  # Or else it was replaced after the export began.
        optional |= {"superseded": entry.superseded, "replaced_by": shown["replaced_by"]}
    return {
        "number": entry.number,
        "kind": entry.kind,
        "status": entry.status,
        "created_at": entry.created_at,
        **{key: value for key, value in optional.items() if value},
    }
