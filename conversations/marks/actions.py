"""Sets and clears a person's marks, and tells their tabs. Each action is safe to repeat."""

from uuid import UUID

from conversations import events
from conversations.changes import Change
from conversations.marks.models import Bookmark, Mark, ProjectPin
from conversations.marks.shapes import MarkEvent, MarkKind
from conversations.models import Conversation, Entry, Run
from conversations.statuses import EntryKind
from conversations.visibility import topic_for
from core.errors import RefusalError
from workspaces.models import Project, User

EXCERPT = 500  # Characters.


def pin_conversation(*, conversation: Conversation, user: User, on: bool) -> None:
    _set(Mark, on, user=user, conversation=conversation, kind=Mark.Kind.PIN)
    events.announce(_notice(user.pk, conversation, "pin", on))


def pin_project(*, project: Project, user: User, on: bool) -> None:
    _set(ProjectPin, on, user=user, project=project)
    events.announce(_notice(user.pk, project, "project_pin", on))


def mark_unread(*, conversation: Conversation, user: User) -> None:
    _set(Mark, True, user=user, conversation=conversation, kind=Mark.Kind.UNREAD)
    events.announce(_notice(user.pk, conversation, "unread", True))


def mark_read(*, conversation: Conversation, user: User) -> None:
    conversation.marks.filter(user=user).exclude(kind=Mark.Kind.PIN).delete()
    events.announce(
        _notice(user.pk, conversation, "unread", False),
        _notice(user.pk, conversation, "unseen", False),
    )


def mark_unseen(change: Change, run: Run) -> None:
    """Note that a turn has ended. Only a tab knows whether it is looked at, so it clears this."""
    _set(Mark, True, user_id=run.starter_id, conversation=change.conversation, kind="unseen")
    change.notices.append(_notice(run.starter_id, change.conversation, "unseen", True))


def bookmark_turn(*, outcome: Entry, user: User, on: bool) -> None:
    conversation, turn = outcome.conversation, outcome.number
    fields = {"user": user, "conversation": conversation, "turn": turn}
    if on:
        reply = _last_reply(outcome)
        fields |= {"entry": reply.number, "excerpt": reply.text[:EXCERPT]}
    _set(Bookmark, on, **fields)
    events.announce(_notice(user.pk, conversation, "bookmark", on, turn))


def _last_reply(outcome: Entry) -> Entry:
    earlier = outcome.conversation.entries.filter(number__lt=outcome.number).order_by("-number")
    start = earlier.filter(kind=EntryKind.OUTCOME).values_list("number", flat=True).first() or 0
    for reply in earlier.filter(kind=EntryKind.REPLY, number__gt=start):
        shown = not reply.superseded or "replaced_by" in reply.details
        if shown and reply.text:
            return reply
    raise RefusalError("no_reply", "This turn has no reply to bookmark.", status=409)


def _set(model: type[Mark | ProjectPin | Bookmark], on: bool, **fields: object) -> None:
    if on:
        model.objects.bulk_create([model(**fields)], ignore_conflicts=True)  # type: ignore[list-item]
    else:
        model.objects.filter(**fields).delete()


def _notice(
    user_id: UUID, marked: Conversation | Project, kind: MarkKind, on: bool, turn: int | None = None
) -> events.Notice:
    event = MarkEvent(type="mark", kind=kind, id=marked.pk, turn=turn, on=on)
    return events.notice(topic_for(marked.workspace_id, user_id), event)
