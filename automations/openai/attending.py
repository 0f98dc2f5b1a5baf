"""Stands in for the person that a run expects, since a chat client can answer no card."""

from contextlib import suppress
from uuid import UUID

from conversations.answers import close_question, decide
from conversations.background.actions import stop_work
from conversations.changes import changing
from conversations.models import Card, Conversation
from conversations.statuses import CardKind, CardStatus
from core.errors import RefusalError
from workspaces.models import User

NO_APPROVER = (
    "Nobody can approve calls over the OpenAI-compatible endpoint. Say what you would have done, "
    "and that it takes a token whose permission mode is Auto, or CubePlex's own app."
)
ASK_IN_WORDS = (
    "This client cannot show question cards. Write the questions in your reply and end your turn. "
    "The answers will come in the next message."
)


def decline(card_id: str, user: User) -> None:
    """Deny a call, or hand questions back. Either way the run goes on to a reply."""
    card = Card.objects.select_related("run").get(pk=card_id)
    with suppress(RefusalError):  # It was closed first.
        if card.kind == CardKind.APPROVAL:
            decide(card=card, user=user, approve=False, reason=NO_APPROVER)
            return
        with changing(card.run.conversation_id) as change:
            card = Card.objects.select_related("entry").get(pk=card_id)
            close_question(change, card, user, CardStatus.DISMISSED, ASK_IN_WORDS)


def wind_up(conversation_id: UUID, user: User) -> None:
    """Stop the run and its background tasks, whose results nobody would read."""
    with suppress(Conversation.DoesNotExist), changing(conversation_id, even_frozen=True) as change:
        stop_work(change, by=user)
