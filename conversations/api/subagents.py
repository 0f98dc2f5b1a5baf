"""REST for a conversation's subagents. Their own conversations can be read, and only here."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from conversations import state
from conversations.api.conversations import (
    BeforeSerializer,
    EntryPage,
    SinceSerializer,
    conversation_or_404,
    entry_page,
)
from conversations.shapes import State
from conversations.statuses import RunStatus
from conversations.subagents.actions import stop_by_person
from conversations.subagents.models import Subagent
from core.api import parse
from providers.exchange import Tokens
from providers.models import Effort
from workspaces.access import person


class SubagentState(TypedDict):
    """`number` is that of the entry whose call started it.

    The times and `browsed` are of its latest run.
    """

    number: int
    name: str
    status: RunStatus
    reason: str
    model: str
    effort: Effort
    usage: Tokens
    act: str
    acted_at: datetime
    quiet: bool
    browsed: bool
    started_at: datetime
    ended_at: datetime | None


class SubagentDetail(SubagentState):
    conversation: State


def subagent_state(subagent: Subagent) -> SubagentState:
    conversation, status = subagent.conversation, RunStatus(subagent.status)
    reasons = {
        RunStatus.FAILED: subagent.report,
        RunStatus.STOPPED: subagent.report and f"Stopped {subagent.report}.",
    }
    return {
        "number": subagent.number,
        "name": subagent.name,
        "status": status,
        "reason": reasons.get(status, ""),
        "model": conversation.model,
        "effort": Effort(conversation.effort),
        "usage": conversation.usage,
        "act": subagent.act,
        "acted_at": subagent.acted_at,
        "quiet": subagent.quiet,
        "browsed": subagent.browsed,
        "started_at": subagent.started_at,
        "ended_at": subagent.ended_at,
    }


class SubagentViewSet(viewsets.GenericViewSet[Subagent]):
    queryset = Subagent.objects.none()
    lookup_field = "number"
    lookup_value_converter = "int"

    def get_object(self) -> Subagent:
        return get_object_or_404(self._subagents(), number=self.kwargs["number"])

    @extend_schema(responses=SubagentState)
    def list(self, request: Request, pk: UUID) -> Response:
        """The conversation's subagents, the newest first."""
        page: Any = self.paginate_queryset(self._subagents().order_by("-number"))
        return self.get_paginated_response([subagent_state(each) for each in page])

    @extend_schema(parameters=[SinceSerializer], responses=SubagentDetail)
    def retrieve(self, request: Request, pk: UUID, number: int) -> Response:
        """A subagent with its newest entries, or those changed after `since` in its own `seq`."""
        subagent, since = self.get_object(), parse(SinceSerializer, request.query_params)
        conversation = state.snapshot(subagent.conversation, since.get("since"))
        return Response({**subagent_state(subagent), "conversation": conversation})

    @extend_schema(parameters=[BeforeSerializer], responses=EntryPage)
    @action(detail=True)
    def entries(self, request: Request, pk: UUID, number: int) -> Response:
        """Page back through a subagent's conversation."""
        return Response(entry_page(request, self.get_object().conversation))

    @extend_schema(request=None, responses={202: SubagentState})
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID, number: int) -> Response:
        """Stop one subagent. The turn goes on, and the agent is told."""
        stop_by_person(self.get_object(), person(request))
        return Response(subagent_state(self.get_object()), status=202)

    def _subagents(self) -> QuerySet[Subagent]:
        parent = conversation_or_404(self.request, self.kwargs["pk"])
        return parent.subagents.select_related("conversation")
