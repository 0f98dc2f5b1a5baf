"""REST for a workspace's connectors, and the page that an OAuth sign-in comes back to."""

from functools import cached_property
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_GET
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from agents.connectors import actions, credentials, names, shapes
from agents.connectors.access import connections_of
from agents.connectors.models import Connector
from agents.connectors.shapes import ConnectorKeySerializer, ConnectorSerializer, ConnectorState
from core import home
from core.api import parse
from workspaces.access import MANAGERS, person, projects_of
from workspaces.idempotency import idempotent
from workspaces.models import Member


class ConnectorViewSet(viewsets.GenericViewSet[Connector]):
    queryset = Connector.objects.none()
    serializer_class = ConnectorSerializer
    pagination_class = None

    @cached_property
    def member(self) -> Member:
        own = person(self.request).memberships.select_related("workspace", "user")
        return get_object_or_404(own, workspace=self.kwargs["workspace_id"])

    def get_object(self) -> Connector:
        return get_object_or_404(Connector, workspace=self.member.workspace, pk=self.kwargs["pk"])

    @extend_schema(responses=shapes.ConnectorStates, operation_id="list_workspace_connectors")
    def every(self, request: Request, workspace_id: UUID) -> Response:
        """The workspace's connectors, as you reach them."""
        found = Connector.objects.filter(workspace=self.member.workspace).order_by("created_at")
        return Response({"results": self._states(*found), "next": None})

    @extend_schema(responses={201: ConnectorState})
    @idempotent
    def create(self, request: Request, workspace_id: UUID) -> Response:
        """Add a connector. A worker then lists its tools."""
        self._check_manages()
        fields = self._with_project(parse(ConnectorSerializer, request.data))
        made = actions.add_connector(workspace=self.member.workspace, by=person(request), **fields)
        return self._shown(made, 201)

    @extend_schema(responses=ConnectorState)
    def retrieve(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        return self._shown(self.get_object())

    @extend_schema(responses=ConnectorState)
    def partial_update(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        """A new `url`, `command`, `auth` or `client_id` drops every credential saved for it."""
        connector = self.get_object()
        self._check_manages()
        checked = ConnectorSerializer(data=request.data, partial=True)
        checked.is_valid(raise_exception=True)
        fields = self._with_project(dict(checked.validated_data))
        return self._shown(
            actions.edit_connector(connector=connector, by=person(request), **fields)
        )

    def destroy(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        connector = self.get_object()
        self._check_manages()
        actions.remove_connector(connector=connector, by=person(request))
        return Response(status=204)

    @extend_schema(responses=shapes.ConnectorTools)
    def tools(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        """Its tools, as they were last listed with the credential that you would use."""
        connector = self.get_object()
        connection = connections_of(self.member.user_id, workspace_id).filter(connector=pk).first()
        results = [
            shapes.ConnectorTool(
                name=tool["name"],
                alias=names.alias(connector.slug, tool["name"]),
                description=tool["description"],
                read_only=tool["read_only"],
            )
            for tool in (connection.tools if connection else [])
        ]
        return Response({"results": results, "next": None})

    @extend_schema(request=None, responses={202: ConnectorState})
    def check(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        """Have its tools listed again. A command, which may run in a project, needs an admin."""
        if (connector := self.get_object()).command:
            self._check_manages()
        actions.check_connector(connector=connector, by=person(request))
        return self._shown(connector, 202)

    @extend_schema(request=ConnectorKeySerializer, responses=ConnectorState)
    def give_key(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        """Save your own key."""
        connector, key = self.get_object(), parse(ConnectorKeySerializer, request.data)["key"]
        credentials.give_key(connector=connector, member=self.member, key=key)
        return self._shown(connector)

    @extend_schema(request=None, responses=shapes.SignIn)
    def sign_in(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        """Begin your own OAuth sign-in."""
        connector = self.get_object()
        back = _redirect_uri(request, connector)
        url = credentials.begin_sign_in(connector=connector, member=self.member, redirect_uri=back)
        return Response(shapes.SignIn(url=url))

    def disconnect(self, request: Request, workspace_id: UUID, pk: UUID) -> Response:
        """Forget your own key or sign-in."""
        credentials.disconnect(connector=self.get_object(), member=self.member)
        return Response(status=204)

    def _check_manages(self) -> None:
        if self.member.role not in MANAGERS:
            raise PermissionDenied("Only an admin of this workspace can change its connectors.")

    def _with_project(self, fields: dict[str, Any]) -> dict[str, Any]:
        if fields.get("project"):
            theirs = projects_of(self.member.user).filter(workspace=self.member.workspace)
            fields["project"] = get_object_or_404(theirs, pk=fields["project"])
        return fields

    def _shown(self, connector: Connector, status: int = 200) -> Response:
        return Response(self._states(connector)[0], status)

    def _states(self, *connectors: Connector) -> list[ConnectorState]:
        member = self.member
        theirs = connections_of(member.user_id, member.workspace_id).defer("catalogue", "key")
        connections = {each.connector_id: each for each in theirs}
        return [
            shapes.state_of(
                each,
                connections.get(each.pk),
                shapes.settings_of(each, _redirect_uri(self.request, each))
                if member.role in MANAGERS
                else None,
            )
            for each in connectors
        ]


@require_GET
@login_required
def signed_in(request: HttpRequest, pk: UUID) -> HttpResponse:
    connector = get_object_or_404(Connector, pk=pk)
    member = get_object_or_404(Member, workspace=connector.workspace_id, user=request.user)
    callback_url = f"{_redirect_uri(request, connector)}?{request.META.get('QUERY_STRING', '')}"
    credentials.finish_sign_in(connector=connector, member=member, callback_url=callback_url)
    return redirect(f"/settings/connectors?workspace={connector.workspace_id}")


def _redirect_uri(request: HttpRequest | Request, connector: Connector) -> str:
    page = reverse("connector_signed_in", args=[connector.pk])
    return home.PUBLIC_URL + page if home.PUBLIC_URL else request.build_absolute_uri(page)


ALL = "workspaces/<uuid:workspace_id>/connectors/"
ONE = f"{ALL}<uuid:pk>/"
view = ConnectorViewSet.as_view
urlpatterns = [
    path(ALL, view({"get": "every", "post": "create"})),
    path(ONE, view({"get": "retrieve", "patch": "partial_update", "delete": "destroy"})),
    path(f"{ONE}tools/", view({"get": "tools"})),
    path(f"{ONE}check/", view({"post": "check"})),
    path(f"{ONE}credential/", view({"put": "give_key", "delete": "disconnect"})),
    path(f"{ONE}sign-in/", view({"post": "sign_in"})),
]
