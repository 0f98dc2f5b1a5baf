"""Counts what archiving, deleting or purging some conversations would end."""

from django.db.models import QuerySet
from typing_extensions import TypedDict

from conversations.background.actions import unfinished
from conversations.models import Conversation, Message, Run
from conversations.shares.models import Share


class Stakes(TypedDict):
    """How many conversations, and their active runs, rows of Up next, tasks and share links."""

    conversations: int
    runs: int
    queued: int
    tasks: int
    shares: int


def stakes_in(conversations: QuerySet[Conversation]) -> Stakes:
    theirs = {"conversation__in": conversations.values("pk")}
    return {
        "conversations": conversations.count(),
        "runs": Run.objects.filter(ended_at=None, **theirs).count(),
        "queued": Message.objects.filter(**theirs).count(),
        "tasks": unfinished().filter(**theirs).count(),
        "shares": Share.objects.filter(**theirs).count(),
    }
