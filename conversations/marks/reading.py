"""Reads a person's marks on what they may see now."""

from typing import cast
from uuid import UUID

from django.db.models import QuerySet

from conversations.marks.models import Bookmark, Mark, ProjectPin
from conversations.marks.shapes import BookmarkRow, MarkKind, MarkState
from conversations.visibility import visible_to
from workspaces.access import projects_of
from workspaces.models import User

MAX_UNSEEN = 1000  # A script leaves one for every conversation that it talks in.


def marks_of(user: User, workspace: UUID) -> list[MarkState]:
    visible = visible_to(user).filter(workspace=workspace)
    marks = Mark.objects.filter(user=user, conversation__in=visible)
    chosen = marks.exclude(kind=Mark.Kind.UNSEEN).values_list("kind", "conversation")
    unseen = marks.filter(kind=Mark.Kind.UNSEEN).order_by("-conversation__active_at")
    bookmarks = bookmarks_of(user).filter(conversation__workspace=workspace)
    projects = projects_of(user).filter(workspace=workspace)
    pins = ProjectPin.objects.filter(user=user, project__in=projects)
    return [
        *(
            MarkState(kind=cast(MarkKind, kind), id=pk, turn=None)
            for kind, pk in [*chosen, *unseen.values_list("kind", "conversation")[:MAX_UNSEEN]]
        ),
        *(
            MarkState(kind="bookmark", id=pk, turn=turn)
            for pk, turn in bookmarks.values_list("conversation", "turn")
        ),
        *(MarkState(kind="project_pin", id=pin.project_id, turn=None) for pin in pins),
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
