"""What clients are shown of marks."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from typing_extensions import TypedDict

MarkKind = Literal["pin", "unread", "unseen", "bookmark", "project_pin"]


class MarkState(TypedDict):
    """`id` names a conversation, or for `project_pin` a project. Only a bookmark has a `turn`.

    A conversation is unread if you marked it `unread`, or a turn of yours has ended `unseen`.
    """

    kind: MarkKind
    id: UUID
    turn: int | None


class MarkEvent(MarkState):
    type: Literal["mark"]
    on: bool


class MarkList(TypedDict):
    results: list[MarkState]
    next: None


class BookmarkRow(TypedDict):
    """`turn` is the number of an outcome, and `entry` that of the reply which `excerpt` begins."""

    conversation: UUID
    title: str
    turn: int
    entry: int
    excerpt: str
    created_at: datetime
