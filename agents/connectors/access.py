"""Whose credential a person, or a run, reaches a connector with."""

from uuid import UUID

from django.db.models import Q, QuerySet

from agents.connectors.models import Connection
from conversations.models import Run


def connections_of(user: UUID, workspace: UUID) -> QuerySet[Connection]:
    """Return the shared connections and the person's own: at most one for each connector."""
    theirs = Connection.objects.filter(Q(member=None) | Q(member__user=user))
    return theirs.filter(connector__workspace=workspace).select_related("connector")


def interjections(run: Run) -> int:
    """Count the times that anyone but its starter has had a say in this turn.

    What is said to a parent can reach its subagents, and the other way round, so all count.
    """
    root = run.conversation.root
    turn = root.runs.filter(created_at__lte=run.created_at).latest("created_at")
    family = Run.objects.filter(Q(conversation=root) | Q(conversation__parent=root))
    alongside = family.filter(Q(ended_at=None) | Q(ended_at__gt=turn.created_at))
    return sum(
        count + (starter != run.starter_id)
        for count, starter in alongside.values_list("interjections", "starter")
    )
