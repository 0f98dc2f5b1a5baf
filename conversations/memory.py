"""Keeps the figure behind the Conversation memory ring."""

from conversations.changes import Change
from conversations.details import Memory, no_memory
from conversations.models import Entry
from conversations.statuses import EntryKind, EntryStatus


def measure(change: Change, entry: Entry | None) -> None:
    """Note how full the model's window is after this finished reply, summary or clear."""
    memory = no_memory()
    if entry and (usage := entry.details.get("usage")) and entry.kind == EntryKind.REPLY:
        memory = Memory(
            tokens=usage["input"] + usage["output"], entry=entry.number, summarised=False
        )
    elif entry and entry.kind == EntryKind.SUMMARY:
        memory["summarised"] = True
    change.edit(memory=memory)


def measure_again(change: Change) -> None:
    """Go back to an earlier figure, because the timeline's end was taken away."""
    standing = change.conversation.entries.filter(superseded=False, status=EntryStatus.DONE)
    telling = standing.filter(kind__in=[EntryKind.REPLY, EntryKind.SUMMARY, EntryKind.CLEAR])
    measure(change, telling.order_by("number").last())
