"""Accepts a person's message: it starts a turn, waits in Up next, or goes to the active run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.utils.encoding import iri_to_uri
from django.utils.text import Truncator
from typing_extensions import TypedDict

from conversations import board, queue
from conversations.answers import IN_A_MESSAGE, close_question
from conversations.attachments import attach, ids_of
from conversations.changes import Change, changing
from conversations.commands import command_in
from conversations.details import Attached, Automated, Picked
from conversations.models import Card, Conversation, Message
from conversations.runs import start_turn
from conversations.skills import names_of, pick
from conversations.state import open_cards
from conversations.statuses import CardKind, CardStatus
from core.errors import RefusalError
from providers.estimate import estimate
from providers.models import Model
from providers.routing import choose_model
from workspaces.models import User

MAX_CHARACTERS = 500_000
MAX_PAGE_CHARACTERS = 2000
TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class Draft:
    text: str = ""
    model: str = ""
    effort: str = ""
    steer: bool = False
    files: Sequence[UUID] | None = None
    copy_files: bool | None = None  # Into a sandbox that others can see.
    skills: Sequence[str] | None = None
    page: str | None = None  # The address that its author has in Preview.
    automation: Automated | None = None

    def keeping(self, files: Sequence[Attached], skills: Sequence[Picked], page: str) -> "Draft":
        """Take what the draft does not say from the message that it replaces."""
        agreed = any(each["agreed"] for each in files) and self.files is None
        return replace(
            self,
            files=ids_of(files) if self.files is None else self.files,
            copy_files=agreed if self.copy_files is None else self.copy_files,
            skills=names_of(skills) if self.skills is None else self.skills,
            page=page if self.page is None else self.page,
        )


class Receipt(TypedDict):
    """`run` is the run that the message started, or null while it waits in Up next."""

    id: UUID
    run: UUID | None


def send_message(*, conversation: Conversation, author: User, draft: Draft) -> Receipt:
    with changing(conversation.pk) as change:
        return accept(change, author, draft)


def accept(change: Change, author: User, draft: Draft) -> Receipt:
    board.admit(change)
    message = compose(change, author, draft)
    if not change.conversation.title and not message.command:
        words = message.text.strip() or message.files[0]["file"]["name"]
        opening = " ".join(words[: TITLE_CHARACTERS * 2].split())
        change.edit(title=Truncator(opening).chars(TITLE_CHARACTERS))
    if message.automation:
        return _line_up(change, message)
    if change.run is None:
        return {"id": message.pk, "run": start_turn(change, message).pk}
    cards = [] if message.command or message.files else open_cards(change.run)
    question = next((card for card in cards if card.kind == CardKind.QUESTION), None)
    if question and not draft.steer:
        _answer(change, question, message)
        return {"id": message.pk, "run": None}
    guides = any(card.kind == CardKind.APPROVAL for card in cards)
    message.steering = guides or (draft.steer and message.can_steer(change.run))
    queue.enqueue(change, message)
    if change.conversation.paused:  # It was sent after a stop that is still under way.
        change.edit(paused="")
        queue.place(change, message, 0)
    return {"id": message.pk, "run": None}


def compose(change: Change, author: User, draft: Draft, like: Message | None = None) -> Message:
    """Return the draft as an unsaved message, or refuse it. `like` gives what it leaves out."""
    usual = like or change.conversation
    model = choose_model(asked=draft.model, last_used=usual.model)
    skills = pick(change.conversation, draft.skills or (), model)
    if skills and not draft.text.strip():
        draft = replace(draft, text=f"Use {' and '.join(names_of(skills))}.")
    _check_text(draft, model)
    files = []
    if draft.files:
        agreed = bool(draft.copy_files)
        files = attach(change.conversation, author, draft.files, model, agreed=agreed)
    return Message(
        conversation=change.conversation,
        author=author,
        text=draft.text,
        files=files,
        skills=skills,
        page=iri_to_uri(draft.page or "")[:MAX_PAGE_CHARACTERS],  # It cannot close its note.
        automation=draft.automation,
        model=model.name,
        effort=draft.effort or usual.effort,
    )


def _line_up(change: Change, message: Message) -> Receipt:
    """An automation answers no card, steers no turn, and releases no row that a person holds."""
    if change.run is None and all(each.automation for each in change.queue):
        return {"id": message.pk, "run": start_turn(change, message).pk}
    queue.enqueue(change, message)
    return {"id": message.pk, "run": None}


def _answer(change: Change, question: Card, message: Message) -> None:
    """It skips Up next, where it could be cancelled after the agent was told to expect it."""
    message.steering = True
    entry = queue.deliver(change, message)
    change.update(entry, details=entry.details | {"answer": True})
    close_question(change, question, message.author, CardStatus.ANSWERED, IN_A_MESSAGE)


def _check_text(draft: Draft, model: Model) -> None:
    text = draft.text
    if draft.files and (command := command_in(text)):
        sentence = f"/{command} takes no files. Remove them, or send them in a message."
        raise RefusalError("command_with_files", sentence)
    if draft.skills and (command := command_in(text)):
        sentence = f"/{command} takes no skills. Remove them, or send them in a message."
        raise RefusalError("command_with_skills", sentence)
    if text.strip() == "/stop":
        sentence = "/stop is not a message. Stop a turn with its button, or POST runs/ID/stop/."
        raise RefusalError("not_a_message", sentence)
    if not text.strip() and not draft.files:
        raise RefusalError("empty_message", "The message is empty. Type something to send.")
    if len(text) > MAX_CHARACTERS:
        raise RefusalError(
            "message_too_long",
            f"The message has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.",
        )
    if draft.automation and estimate(draft.automation["payload"]) > model.window:
        sentence = f"The payload is longer than {model.label} holds. Send less."
        raise RefusalError("too_large", sentence, status=413)
    # The estimate errs high. A message that is nearer the edge is left for the provider to judge.
    if estimate(text) > 2 * model.window:
        raise RefusalError(
            "message_too_long",
            f"The message is longer than the {model.window:,} tokens that {model.label} holds. "
            "Shorten it, or pick a model with a larger window.",
        )
