"""REST for the desktop of a conversation's sandbox, and for who has control of it."""

from uuid import UUID

from asgiref.sync import async_to_sync
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from conversations.api.conversations import conversation_or_404
from conversations.changes import check_changeable
from conversations.models import Conversation
from conversations.private import note_take_over
from core.api import parse
from sandboxes import desktop
from sandboxes.desktop import DesktopState
from workspaces.access import person


class StartDesktopSerializer(serializers.Serializer[None]):
    browser = serializers.BooleanField(default=True, help_text="Start the browser on it too.")


def _conversation(request: Request, pk: UUID) -> Conversation:
    conversation = conversation_or_404(request, pk)
    if request.method in ("POST", "PUT"):
        check_changeable(conversation.root)
    return conversation


class DesktopView(APIView):
    @extend_schema(responses=DesktopState)
    def get(self, request: Request, pk: UUID) -> Response:
        """Whether it runs, who has control, and the browser's active tab. This starts nothing."""
        return Response(async_to_sync(desktop.state)(_conversation(request, pk).sandbox))

    @extend_schema(request=StartDesktopSerializer, responses=DesktopState)
    def post(self, request: Request, pk: UUID) -> Response:
        """Start it, unless it is running."""
        sandbox = _conversation(request, pk).sandbox
        fields = parse(StartDesktopSerializer, request.data)
        return Response(async_to_sync(desktop.start)(sandbox, **fields))


class ControlView(APIView):
    @extend_schema(request=None, responses=DesktopState)
    def put(self, request: Request, pk: UUID) -> Response:
        """Take over. It is refused as `taken` while another person has control."""
        conversation = _conversation(request, pk)
        note_take_over(conversation)
        return Response(async_to_sync(desktop.take_over)(conversation.sandbox, person(request)))

    @extend_schema(responses={200: DesktopState})
    def delete(self, request: Request, pk: UUID) -> Response:
        """Hand control back to the agent."""
        sandbox = _conversation(request, pk).sandbox
        return Response(async_to_sync(desktop.hand_back)(sandbox, person(request)))
