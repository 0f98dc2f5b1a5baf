"""REST for finding a sandbox's apps, and for getting an address that shows one."""

from uuid import UUID

from asgiref.sync import async_to_sync
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations.api.conversations import conversation_or_404
from conversations.previews.names import name_for
from conversations.previews.origins import address_form
from core.api import parse
from workspaces.access import person
from workspaces.models import Token

NOT_APPS = ("chrom", "Xtigervnc", "postgres", "mysqld", "mariadbd", "mongod", "redis-", "valkey-")


class ListeningPort(TypedDict):
    port: int
    program: str


class ListeningPorts(TypedDict):
    ports: list[ListeningPort]


class PreviewSerializer(serializers.Serializer[None]):
    port = serializers.IntegerField(min_value=1, max_value=65535)


class PreviewAddress(TypedDict):
    """Whoever has the `url` reaches the app, so keep it as secret as a token."""

    url: str


class PortsView(APIView):
    @extend_schema(responses=ListeningPorts)
    def get(self, request: Request, pk: UUID) -> Response:
        """What listens in the sandbox. Asking keeps it awake, but does not wake it."""
        ports = async_to_sync(conversation_or_404(request, pk).sandbox.ports)()
        apps = [each for each in ports if not each["program"].startswith(NOT_APPS)]
        return Response(ListeningPorts(ports=apps))


class PreviewView(APIView):
    @extend_schema(request=PreviewSerializer, responses=PreviewAddress)
    def post(self, request: Request, pk: UUID) -> Response:
        """Your address for a port. It ends with your access, or with this token or sign-in."""
        conversation = conversation_or_404(request, pk)
        port = parse(PreviewSerializer, request.data)["port"]
        form = address_form(request)
        token = request.auth
        credential = token.pk if isinstance(token, Token) else request.session.session_key or ""
        name = name_for(conversation, port, user=person(request), credential=credential)
        return Response(PreviewAddress(url=form.format(name=name)))
