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
from conversations.private import note_take_over
from core.api import parse
from sandboxes import desktop
from sandboxes.client import Sandbox
from sandboxes.desktop import DesktopState
from workspaces.access import person


class StartDesktopSerializer(serializers.Serializer[None]):
    browser = serializers.BooleanField(default=True, help_text="Start the browser on it too.")


def _sandbox(request: Request, pk: UUID) -> Sandbox:
    conversation = conversation_or_404(request, pk)
    if request.method in ("POST", "PUT"):
        check_changeable(conversation.root)
    return conversation.sandbox


class DesktopView(APIView):
    @extend_schema(responses=DesktopState)
    def get(self, request: Request, pk: UUID) -> Response:
        """Whether it runs, who has control, and the browser's active tab. This starts nothing."""
        return Response(async_to_sync(desktop.state)(_sandbox(request, pk)))

    @extend_schema(request=StartDesktopSerializer, responses=DesktopState)
    def post(self, request: Request, pk: UUID) -> Response:
        """Start it, unless it is running."""
        sandbox, fields = _sandbox(request, pk), parse(StartDesktopSerializer, request.data)
        return Response(async_to_sync(desktop.start)(sandbox, **fields))


class ControlView(APIView):
    @extend_schema(request=None, responses=DesktopState)
    def put(self, request: Request, pk: UUID) -> Response:
        """Take over. It is refused as `taken` while another person has control."""
        sandbox = _sandbox(request, pk)
        note_take_over(conversation_or_404(request, pk))
        return Response(async_to_sync(desktop.take_over)(sandbox, person(request)))

    @extend_schema(responses={200: DesktopState})
    def delete(self, request: Request, pk: UUID) -> Response:
        """Hand control back to the agent."""
        return Response(async_to_sync(desktop.hand_back)(_sandbox(request, pk), person(request)))
