"""The queryset that lists of conversations start from. It reads only what a row shows."""

from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery

from conversations.models import Conversation, Run
from conversations.statuses import ConversationStatus, RunStatus
from conversations.visibility import seen_by

ORDERS = {"activity": "-active_at", "creation": "-created_at"}
ACTIVE_RUNS = Run.objects.filter(ended_at=None)
STATUS = Subquery(ACTIVE_RUNS.filter(conversation=OuterRef("pk")).values("status"))
# What `state.row` reads. Tuples with these names are much quicker to make than conversations.
SHOWN = ["pk", "workspace_id", "project_id", "creator_id", "title", "open", "run_status"]
SHOWN += ["created_at", "active_at", "archived_at", "status", "assignee_id"]
# Built once: putting it together costs more than PostgreSQL takes to answer it.
ROWS = Conversation.objects.annotate(run_status=STATUS).values_list(*SHOWN, named=True)
ROWS = ROWS.filter(listed=True).order_by(ORDERS["activity"])


def rows_for(user_id: UUID) -> QuerySet[Any]:
    """Return what the person may see, the most recently active first, each with a `run_status`."""
    return seen_by(user_id, ROWS)


def having_status(status: str) -> Q:
    if status == ConversationStatus.ARCHIVED:
        return Q(archived_at__isnull=False)
    return Q(status=status, archived_at=None)


def waiting_for(user_id: UUID) -> Q:
    """It is their turn: it is assigned to them, and a card is open."""
    waiting = ACTIVE_RUNS.filter(status=RunStatus.WAITING)
    return Q(assignee=user_id, pk__in=waiting.values("conversation"))
