"""REST for a workspace's service tokens."""

from uuid import UUID

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from cubeplex.removal import remove_token
from workspaces.access import manages, person, workspaces_of
from workspaces.idempotency import ShownOnce, idempotent
from workspaces.models import Token, Workspace
from workspaces.token_views import (
    NewTokenSerializer,
    ServiceTokenSerializer,
    Tokens,
    TokenSerializer,
)
from workspaces.tokens import issue_service_token

SERVICE_TOKENS = "workspaces/<uuid:workspace_id>/service-tokens/"


class ServiceTokenViewSet(Tokens):
    """A workspace's service tokens, for its admins. Each acts as a plain member of its name."""

    serializer_class = ServiceTokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(user__service_of=self._workspace()).order_by("-created_at")

    @extend_schema(responses={201: NewTokenSerializer})
    @idempotent
    def create(self, request: Request, workspace_id: UUID) -> Response:
        token, secret = issue_service_token(workspace=self._workspace(), **self.terms())
        return ShownOnce(TokenSerializer(token).data, secret=secret)

    def perform_destroy(self, instance: Token) -> None:
        remove_token(instance, by=person(self.request))

    def _workspace(self) -> Workspace:
        user = person(self.request)
        workspace = get_object_or_404(workspaces_of(user), pk=self.kwargs["workspace_id"])
        if not manages(user, workspace):
            raise PermissionDenied("Only an admin of this workspace can manage its service tokens.")
        return workspace


urlpatterns = [
    path(SERVICE_TOKENS, ServiceTokenViewSet.as_view({"get": "list", "post": "create"})),
    path(f"{SERVICE_TOKENS}<uuid:pk>/", ServiceTokenViewSet.as_view({"delete": "destroy"})),
]
