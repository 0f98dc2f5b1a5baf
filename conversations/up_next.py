"""What people can do with a row of Up next."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from conversations import queue
from conversations.changes import Change, changing
from conversations.messages import Draft, compose
from conversations.models import Conversation, Message
from conversations.runs import start_next
from core.api import NOT_FOUND
from core.errors import RefusalError
from workspaces.access import manages
from workspaces.models import User


@contextmanager
def own_row(
    conversation: Conversation, message_id: UUID, user: User, *, deleting: bool = False
) -> Iterator[tuple[Change, Message]]:
    """Change a row of the person's own, if it is still waiting."""
    with changing(conversation.pk) as change:
        message = next((each for each in change.queue if each.pk == message_id), None)
        if message is None:
            if conversation.entries.filter(message_id=message_id).exists():
                sentence = "That message has already left Up next."
                raise RefusalError("already_sent", sentence, status=409)
            raise RefusalError(NOT_FOUND.code, "That message is not in Up next.", status=404)
        if message.author_id != user.pk and not (
            deleting and _deletes_any(user, change.conversation)
        ):
            raise RefusalError("not_yours", "Only its author can change a message.", status=403)
        yield change, message


def edit_row(*, conversation: Conversation, message_id: UUID, user: User, draft: Draft) -> None:
    with own_row(conversation, message_id, user) as (change, message):
        draft = draft.keeping(message.files, message.skills, message.page)
        edited = compose(change, user, draft, like=message)
        steering = message.steering and not edited.command and not edited.files
        change.update(
            message,
            text=edited.text,
            files=edited.files,
            skills=edited.skills,
            page=edited.page,
            model=edited.model,
            effort=edited.effort,
            steering=steering,
        )
        queue.place(change, message, change.queue.index(message))


def move_row(*, conversation: Conversation, message_id: UUID, user: User, position: int) -> None:
    with own_row(conversation, message_id, user) as (change, message):
        queue.place(change, message, position)


def delete_row(*, conversation: Conversation, message_id: UUID, user: User) -> None:
    with own_row(conversation, message_id, user, deleting=True) as (change, message):
        queue.remove(change, message)


def steer_row(*, conversation: Conversation, message_id: UUID, user: User) -> None:
    """Hand the row to the running turn if it may steer that. Otherwise it just waits."""
    with own_row(conversation, message_id, user) as (change, message):
        if message.can_steer(change.run) and not message.steering:
            change.update(message, steering=True)
            queue.place(change, message, len(change.queue))


def send_row_now(*, conversation: Conversation, message_id: UUID, user: User) -> None:
    """Put the row first and restart Up next."""
    with own_row(conversation, message_id, user) as (change, message):
        queue.place(change, message, 0)
        change.edit(paused="")
        start_next(change)


def _deletes_any(user: User, conversation: Conversation) -> bool:
    """Once it is private, others' rows are out of their authors' and the admins' reach."""
    if conversation.open:
        return manages(user, conversation.workspace)
    return user.pk == conversation.creator_id
