"""REST for the actions that span every app."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from conversations.api.conversations import conversation_or_404
from conversations.shapes import State
from core.api import parse
from cubeplex.forks import fork_conversation, open_aside
from workspaces.access import person
from workspaces.idempotency import idempotent


class ForkSerializer(serializers.Serializer[None]):
    entry = serializers.IntegerField(
        required=False, help_text="The outcome of the last turn to copy. By default, the newest."
    )


class ForkView(APIView):
    @extend_schema(request=ForkSerializer, responses={201: State})
    @idempotent
    def post(self, request: Request, pk: UUID) -> Response:
        """Continue in a new, private conversation with a copy of the history and the files."""
        source, fields = conversation_or_404(request, pk), parse(ForkSerializer, request.data)
        return Response(
            fork_conversation(source=source, user=person(request), **fields), status=201
        )


class AsideView(APIView):
    @extend_schema(request=None, responses={201: State})
    @idempotent
    def post(self, request: Request, pk: UUID, message_id: UUID) -> Response:
        """Move your row of Up next into a side conversation: a fork that starts with it."""
        conversation, user = conversation_or_404(request, pk), person(request)
        return Response(
            open_aside(conversation=conversation, message_id=message_id, user=user), status=201
        )
