"""Whose credential a person reaches a connector with."""

from uuid import UUID

from django.db.models import Q, QuerySet

from agents.connectors.models import Connection


def connections_of(user: UUID, workspace: UUID) -> QuerySet[Connection]:
    """Return the shared connections and the person's own: at most one for each connector."""
    theirs = Connection.objects.filter(Q(member=None) | Q(member__user=user))
    return theirs.filter(connector__workspace=workspace).select_related("connector")
