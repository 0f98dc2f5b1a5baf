"""Accepts a person's message: it starts a turn, or waits in Up next."""

from dataclasses import dataclass
from uuid import UUID

from django.utils.text import Truncator
from typing_extensions import TypedDict

from conversations.changes import Change, changing
from conversations.models import Conversation, Message
from conversations.runs import start_turn
from core.errors import RefusalError
from providers.estimate import estimate
from providers.models import Model
from providers.routing import choose_model
from workspaces.models import User

MAX_CHARACTERS = 500_000
MAX_QUEUED = 20
TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class Draft:
    text: str
    model: str = ""
    effort: str = ""


class Receipt(TypedDict):
    """`run` is the run that the message started, or null while it waits in Up next."""

    id: UUID
    run: UUID | None


def send_message(*, conversation: Conversation, author: User, draft: Draft) -> Receipt:
    with changing(conversation.pk) as change:
        return accept(change, author, draft)


def accept(change: Change, author: User, draft: Draft) -> Receipt:
    conversation = change.conversation
    model = choose_model(asked=draft.model, last_used=conversation.model)
    _check_text(draft.text, model)
    message = Message(
        conversation=conversation,
        author=author,
        text=draft.text,
        model=model.name,
        effort=draft.effort or conversation.effort,
    )
    if not conversation.title:
        opening = " ".join(draft.text.strip()[: TITLE_CHARACTERS * 2].split())
        change.edit(title=Truncator(opening).chars(TITLE_CHARACTERS))
    if change.run is None:
        return {"id": message.pk, "run": start_turn(change, message).pk}
    if len(change.queue) >= MAX_QUEUED:
        sentence = f"Up next holds {MAX_QUEUED} messages. Send this one when there is room."
        raise RefusalError("queue_full", sentence, status=409)
    message.save(force_insert=True)
    change.queue.append(message)
    change.edit(active_at=message.created_at)
    return {"id": message.pk, "run": None}


def _check_text(text: str, model: Model) -> None:
    if not text.strip():
        raise RefusalError("empty_message", "The message is empty. Type something to send.")
    if len(text) > MAX_CHARACTERS:
        raise RefusalError(
            "message_too_long",
            f"The message has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.",
        )
    if (tokens := estimate(text)) > model.window:
        raise RefusalError(
            "message_too_long",
            f"The message is about {tokens:,} tokens, and {model.label} holds {model.window:,}. "
            "Shorten it, or pick a model with a larger window.",
        )
