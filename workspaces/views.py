"""REST for workspaces and the site's policy."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, mixins, serializers, viewsets
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from workspaces.access import MANAGERS, IsSiteAdmin, person, workspaces_of
from workspaces.audit import auditing
from workspaces.idempotency import idempotent
from workspaces.members import GRANTS
from workspaces.models import Member, Permissions, SitePolicy, Workspace
from workspaces.people import create_workspace


class WorkspaceSerializer(serializers.ModelSerializer[Workspace]):
    role = serializers.ChoiceField(Member.Role.choices, read_only=True)
    can_manage = serializers.SerializerMethodField()
    grants = serializers.SerializerMethodField(help_text="The roles that you can give and take.")
    allowed_permissions = serializers.ListField(
        child=serializers.ChoiceField(Permissions.choices), read_only=True
    )

    class Meta:
        model = Workspace
        fields = [
            *("id", "name", "role", "can_manage", "grants"),
            *("max_permissions", "allowed_permissions"),
        ]

    def get_can_manage(self, workspace: Any) -> bool:
        return workspace.role in MANAGERS

    def get_grants(self, workspace: Any) -> list[str]:
        return GRANTS[workspace.role]


class AuditedUpdate:
    """Writes only the fields that were sent, and records those that changed."""

    request: Any

    def perform_update(self, serializer: Any) -> None:
        row = type(serializer.instance).objects.filter(pk=serializer.instance.pk)
        with auditing(row, by=person(self.request)):
            row.update(**serializer.validated_data)
        serializer.instance.refresh_from_db()


class WorkspaceViewSet(
    AuditedUpdate,
    mixins.ListModelMixin,
    mixins.UpdateModelMixin,
    viewsets.GenericViewSet[Workspace],
):
    """Your workspaces. An admin of one can rename it and cap its permission mode."""

    queryset = Workspace.objects.none()
    serializer_class = WorkspaceSerializer
    http_method_names = ["get", "post", "patch"]

    def get_queryset(self) -> QuerySet[Workspace]:
        return workspaces_of(person(self.request))

    @idempotent
    def create(self, request: Request) -> Response:
        """Start a workspace that you own. For site admins, and admins of another workspace."""
        made = create_workspace(owner=person(request), **parse(WorkspaceSerializer, request.data))
        return Response(WorkspaceSerializer(self.get_queryset().get(pk=made.pk)).data, 201)

    def perform_update(self, serializer: Any) -> None:
        if serializer.instance.role not in MANAGERS:
            raise PermissionDenied("Only an admin of this workspace can change it.")
        super().perform_update(serializer)


class SitePolicySerializer(serializers.ModelSerializer[SitePolicy]):
    class Meta:
        model = SitePolicy
        fields = ["public_shares", "purge_reserved"]


class SitePolicyView(AuditedUpdate, generics.RetrieveUpdateAPIView[SitePolicy]):
    """What site admins have decided for every workspace."""

    permission_classes = [IsSiteAdmin]
    serializer_class = SitePolicySerializer
    http_method_names = ["get", "patch"]

    def get_object(self) -> SitePolicy:
        return SitePolicy.objects.get_or_create(pk=1)[0]
