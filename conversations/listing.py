"""The queryset that lists of conversations start from. It reads only what a row shows."""

from typing import Any
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from conversations.models import Conversation, Run
from conversations.visibility import seen_by

ORDERS = {"activity": "-active_at", "creation": "-created_at"}
SHOWN = ("workspace", "project", "title", "creator", "open", "archived_at")
ACTIVE_RUNS = Run.objects.filter(ended_at=None)
# Built once: putting it together costs more than PostgreSQL takes to answer it.
ROWS = (
    Conversation.objects.only(*SHOWN, "created_at", "active_at")
    .annotate(run_status=Subquery(ACTIVE_RUNS.filter(conversation=OuterRef("pk")).values("status")))
    .order_by("-active_at")
)


def rows_for(user_id: UUID) -> QuerySet[Any]:
    """Return what the person may see, the most recently active first, each with a `run_status`."""
    return seen_by(user_id, ROWS)
