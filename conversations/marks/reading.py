"""Reads a person's marks on what they may see now."""

from typing import Any, cast
from uuid import UUID

from django.db.models import QuerySet

from conversations.marks.models import Bookmark, Mark, ProjectPin
from conversations.marks.shapes import BookmarkRow, MarkKind, MarkState
from conversations.models import Conversation
from conversations.visibility import seen_by, visible_to
from core.prepared import prepared
from workspaces.access import projects_of
from workspaces.models import User

MAX_UNSEEN = 1000  # A script leaves one for every conversation that it talks in.


def marks_of(user: User, workspace: UUID) -> list[MarkState]:
    return [
        *(
            MarkState(kind=cast(MarkKind, kind), id=pk, turn=None)
            for kind, pk in [*_chosen(user.pk, workspace), *_unseen(user.pk, workspace)]
        ),
        *(MarkState(kind="bookmark", id=pk, turn=turn) for pk, turn in _turns(user.pk, workspace)),
        *(MarkState(kind="project_pin", id=pk, turn=None) for pk in _projects(user.pk, workspace)),
    ]


def bookmarks_of(user: User) -> QuerySet[Bookmark]:
    theirs = Bookmark.objects.filter(user=user, conversation__in=visible_to(user))
    return theirs.select_related("conversation").order_by("-created_at")


def bookmark_row(bookmark: Bookmark) -> BookmarkRow:
    return {
        "conversation": bookmark.conversation_id,
        "title": bookmark.conversation.title,
        "turn": bookmark.turn,
        "entry": bookmark.entry,
        "excerpt": bookmark.excerpt,
        "created_at": bookmark.created_at,
    }


@prepared
def _chosen(user_id: UUID, workspace: UUID) -> QuerySet[Any, Any]:
    marks = _theirs(Mark, user_id, workspace).exclude(kind=Mark.Kind.UNSEEN)
    return marks.values_list("kind", "conversation")


@prepared
def _unseen(user_id: UUID, workspace: UUID) -> QuerySet[Any, Any]:
    marks = _theirs(Mark, user_id, workspace).filter(kind=Mark.Kind.UNSEEN)
    newest = marks.order_by("-conversation__active_at")
    return newest.values_list("kind", "conversation")[:MAX_UNSEEN]


@prepared
def _turns(user_id: UUID, workspace: UUID) -> QuerySet[Any, Any]:
    return _theirs(Bookmark, user_id, workspace).values_list("conversation", "turn")


@prepared
def _projects(user_id: UUID, workspace: UUID) -> QuerySet[Any, Any]:
    projects = projects_of(user_id).filter(workspace=workspace)
    pins = ProjectPin.objects.filter(user=user_id, project__in=projects)
    return pins.values_list("project", flat=True)


def _theirs(model: type[Mark | Bookmark], user_id: UUID, workspace: UUID) -> QuerySet[Any]:
    visible = seen_by(user_id, Conversation.objects.filter(workspace=workspace))
    return model.objects.filter(user=user_id, conversation__in=visible)
