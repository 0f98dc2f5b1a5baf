"""What one call may read of prior work."""

from collections.abc import Iterable
from uuid import UUID

from conversations import private
from conversations.models import Conversation, Entry
from conversations.visibility import seen_from
from core.errors import RefusalError

NOT_HERE = "There is no such conversation, or not everyone who can read this one may see it."


def find(call: Entry, conversation_id: UUID) -> Conversation:
    found = seen_from(call.conversation).filter(pk=conversation_id).first()
    if found is None:
        raise RefusalError("not_found", NOT_HERE, status=404)
    note_use(call, [found])
    return found


def note_use(call: Entry, shown: Iterable[Conversation]) -> None:
    """Call this before returning anything of these conversations."""
    if any(not each.open and each.pk != call.conversation.root_id for each in shown):
        private.mark(call)
