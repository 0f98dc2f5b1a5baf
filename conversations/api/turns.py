"""REST for the files that a turn changed. A turn is named by the number of its outcome entry."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations.api.conversations import conversation_or_404
from conversations.details import Presented
from conversations.models import Entry
from conversations.shapes import EntryState
from conversations.state import entry_state
from conversations.statuses import EntryKind
from conversations.undo import diff_of, presented_in, undo_turn
from core.api import parse
from sandboxes.recorder.shapes import FileDiff
from workspaces.access import person


class OffsetSerializer(serializers.Serializer[None]):
    offset = serializers.IntegerField(default=0, min_value=0, help_text="Files to skip.")


class TurnDiff(TypedDict):
    """A page of the files that a turn changed, and the artifacts that it presented."""

    results: list[FileDiff]
    next: str | None
    artifacts: list[Presented]


def outcome_or_404(request: Request, pk: UUID, number: int) -> Entry:
    entries = conversation_or_404(request, pk).entries
    return get_object_or_404(entries.filter(kind=EntryKind.OUTCOME), number=number)


class DiffView(APIView):
    @extend_schema(parameters=[OffsetSerializer], responses=TurnDiff)
    def get(self, request: Request, pk: UUID, number: int) -> Response:
        """The diff of the turn that this outcome entry ends."""
        outcome = outcome_or_404(request, pk, number)
        offset = parse(OffsetSerializer, request.query_params)["offset"]
        files, later = diff_of(outcome, offset), None
        if files and (end := offset + len(files)) < outcome.details["changes"]["files"]:
            later = replace_query_param(request.build_absolute_uri(), "offset", end)
        return Response(TurnDiff(results=files, next=later, artifacts=presented_in(outcome)))


class UndoView(APIView):
    @extend_schema(request=None, responses=EntryState)
    def post(self, request: Request, pk: UUID, number: int) -> Response:
        """Take back all of a turn's file changes, or none. It is safe to repeat."""
        outcome = outcome_or_404(request, pk, number)
        return Response(entry_state(undo_turn(outcome=outcome, user=person(request))))
