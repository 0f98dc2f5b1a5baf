"""Writes entries out as plain text, for a model to summarise or reread."""

from agents.context import STEERED, STOPPED, Item, result_of
from conversations.statuses import EntryKind
from providers.exchange import text_of


def written(item: Item) -> str:
    """Return the entry under a numbered heading, or nothing if it only led to tool calls."""
    text = text_of(item.blocks)
    match item.kind:
        case EntryKind.MESSAGE:
            sender = f" ({item.note}{STEERED if item.steered else ''})" if item.note else ""
            files = "".join(f"{file.heading}\n{file.text}\n" for file in item.files)
            return f"[#{item.number} Person{sender}]\n{text}\n{files}"
        case EntryKind.REPLY:
            return f"[#{item.number} Agent]\n{text}\n" if text.strip() else ""
        case EntryKind.UNDO:
            return f"[#{item.number}] {item.note}\n"
        case EntryKind.TASK | EntryKind.REPORT:
            return f"[#{item.number} CubePlex]\n{text}\n"
        case EntryKind.TOOL:
            call, result = item.blocks[0], result_of(item.status, item.blocks)
            label = "Failed" if result.failed else "Result"
            return f"[#{item.number} Tool {call['name']}] {call['text']}\n{label}: {result.text}\n"
    return f"[#{item.number}] {STOPPED}\n"
