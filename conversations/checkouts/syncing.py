"""Sync is a message like any other. `agents.checkouts` knows its words, and answers them itself."""

from conversations import board, queue
from conversations.changes import changing
from conversations.checkouts.models import Checkout
from conversations.messages import Draft, Receipt, accept, compose
from conversations.models import Conversation
from conversations.state import open_cards
from core.errors import RefusalError
from workspaces.models import Permissions, User

WORDS = "Sync with the base branch."


def checkout_of(conversation: Conversation) -> Checkout:
    if conversation.checkout is None:
        sentence = "Only a conversation begun in a project with a GitHub repository has a branch."
        raise RefusalError("no_checkout", sentence, status=409)
    return conversation.checkout


def ask_to_sync(*, conversation: Conversation, user: User) -> Receipt:
    with changing(conversation.pk) as change:
        checkout_of(change.conversation)
        if change.conversation.effective_permissions == Permissions.READ_ONLY:
            sentence = "Sync changes files. Switch the permission mode to Ask or Auto first."
            raise RefusalError("read_only", sentence, status=409)
        board.admit(change)
        if not change.run:
            return accept(change, user, Draft(WORDS))
        if waiting := next((each for each in change.queue if each.text == WORDS), None):
            return {"id": waiting.pk, "run": None}
        if not open_cards(change.run):
            return accept(change, user, Draft(WORDS))
        message = compose(change, user, Draft(WORDS))  # It must not pass for a card's answer.
        queue.enqueue(change, message)
        return {"id": message.pk, "run": None}
