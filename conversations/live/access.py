"""Tells a connection that carries no events when its person may no longer see a conversation."""

from uuid import UUID

from conversations.live.hub import hub
from conversations.live.identity import Identity


async def until_shut_out(identity: Identity, conversation_id: UUID) -> None:
    """Return once they have signed out, or lost the conversation or their workspace."""
    with hub().listening(identity) as listener:
        hub().follow(listener, conversation_id)
        while (notice := await listener.outbox.get()) and notice.type != "gone":
            pass
