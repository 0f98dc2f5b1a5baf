"""The moments of a conversation that the layers above may act on, within their transaction."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from conversations.models import Conversation
from conversations.state import status_of

if TYPE_CHECKING:
    from conversations.changes import Change

Listener = Callable[[Conversation, str, dict[str, Any]], None]
LISTENERS: list[Listener] = []


def reach(change: "Change", event: str, **facts: Any) -> None:
    """The workspace was read with the lock, so one that has no webhooks pays no query."""
    conversation = change.main.conversation
    if conversation.listed and conversation.workspace.has_webhooks:
        for listener in LISTENERS:
            listener(conversation, event, facts)


def note_status(change: "Change", *, was: str) -> None:
    """Called as each change ends, so that no way of moving a task can be missed."""
    if (status := status_of(change.conversation)) != was:
        reach(change, "task.status_changed", status=status, previous_status=was)
