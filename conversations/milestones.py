"""The moments of a conversation that the layers above may act on, within their transaction."""

from collections.abc import Callable
from typing import Any

from conversations.changes import Change
from conversations.models import Conversation

Listener = Callable[[Conversation, str, dict[str, Any]], None]
LISTENERS: list[Listener] = []


def reach(change: Change, event: str, **facts: Any) -> None:
    """The workspace was read with the lock, so one that has no webhooks pays no query."""
    conversation = change.main.conversation
    if conversation.workspace.has_webhooks:
        for listener in LISTENERS:
            listener(conversation, event, facts)
