"""REST for the rows of Up next. Each change answers with the conversation as it then is."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import up_next
from conversations.api.conversations import DraftSerializer, conversation_or_404
from conversations.messages import Draft
from conversations.queue import MAX_QUEUED
from conversations.shapes import QueuedMessage, State
from conversations.state import active_run, queued, snapshot
from core.api import parse
from workspaces.access import person


class MoveSerializer(serializers.Serializer[None]):
    position = serializers.IntegerField(
        min_value=0, max_value=MAX_QUEUED, help_text="0 is the top."
    )


class UpNextViewSet(viewsets.ViewSet):
    lookup_url_kwarg = "message_id"
    lookup_value_converter = "uuid"

    @extend_schema(responses=QueuedMessage)
    def retrieve(self, request: Request, pk: UUID, message_id: UUID) -> Response:
        """A row with its whole text, which the conversation shortens past 4,000 characters."""
        conversation = conversation_or_404(request, pk)
        message = get_object_or_404(conversation.queue.all(), pk=message_id)
        return Response(queued(message, active_run(conversation), whole=True))

    @extend_schema(request=DraftSerializer, responses=State)
    def partial_update(self, request: Request, **_: UUID) -> Response:
        """Edit your row."""
        return self._do(up_next.edit_row, draft=Draft(**parse(DraftSerializer, request.data)))

    @extend_schema(responses={200: State})
    def destroy(self, request: Request, **_: UUID) -> Response:
        """Delete your row or guidance; anybody's as a workspace admin, or once it is private."""
        return self._do(up_next.delete_row)

    @extend_schema(request=MoveSerializer, responses=State)
    @action(detail=True, methods=["post"])
    def move(self, request: Request, **_: UUID) -> Response:
        """Move your row."""
        return self._do(up_next.move_row, **parse(MoveSerializer, request.data))

    @extend_schema(request=None, responses=State)
    @action(detail=True, methods=["post"])
    def steer(self, request: Request, **_: UUID) -> Response:
        """Hand your row to a turn that you started, at its next step. Otherwise it just waits."""
        return self._do(up_next.steer_row)

    @extend_schema(request=None, responses=State)
    @action(detail=True, methods=["post"])
    def send(self, request: Request, **_: UUID) -> Response:
        """Put your row first, and restart Up next if it is paused."""
        return self._do(up_next.send_row_now)

    def _do(self, change_row: Callable[..., None], **fields: Any) -> Response:
        request, pk = self.request, self.kwargs["pk"]
        before = conversation_or_404(request, pk)
        message_id = self.kwargs["message_id"]
        change_row(conversation=before, message_id=message_id, user=person(request), **fields)
        return Response(snapshot(conversation_or_404(request, pk), since=before.seq))
