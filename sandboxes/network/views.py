"""REST for a workspace's allow-list and the site's private hosts."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from core.hosts import clean_pattern
from sandboxes.models import AllowedHost, AllowedPreset, PrivateHost
from sandboxes.network.presets import PRESETS
from workspaces.access import IsSiteAdmin, manages, person, workspaces_of
from workspaces.audit import auditing
from workspaces.idempotency import idempotent
from workspaces.models import Workspace


def _workspace(request: Request, id: UUID) -> Workspace:
    workspace = get_object_or_404(workspaces_of(person(request)), pk=id)
    if request.method not in SAFE_METHODS and not manages(person(request), workspace):
        raise PermissionDenied("Only an admin of this workspace can change its allow-list.")
    return workspace


class HostSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    host = serializers.CharField(
        max_length=2000, help_text="`example.com` or `*.example.com`, perhaps with a port."
    )

    def validate_host(self, typed: str) -> str:
        return clean_pattern(typed)


class HostViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Any]):
    serializer_class = HostSerializer

    def add(self, **owner: Any) -> Response:
        fields = parse(HostSerializer, self.request.data)
        with auditing(self.get_queryset().filter(**fields), by=person(self.request)):
            row, _ = self.get_queryset().get_or_create(**owner, **fields)
        return Response(HostSerializer(row).data, 201)

    def perform_destroy(self, instance: Any) -> None:
        with auditing(self.get_queryset().filter(pk=instance.pk), by=person(self.request)):
            instance.delete()


class AllowedHostViewSet(HostViewSet):
    """The hosts that a workspace's sandboxes may reach. Its admins change the list."""

    queryset = AllowedHost.objects.none()

    def get_queryset(self) -> QuerySet[AllowedHost]:
        workspace = _workspace(self.request, self.kwargs["workspace_id"])
        return AllowedHost.objects.filter(workspace=workspace).order_by("host")

    @idempotent
    def create(self, request: Request, workspace_id: UUID) -> Response:
        return self.add(workspace=_workspace(request, workspace_id))


class PrivateHostViewSet(HostViewSet):
    """The hosts that may be reached although their addresses are not public."""

    permission_classes = [IsSiteAdmin]
    queryset = PrivateHost.objects.order_by("host")

    @idempotent
    def create(self, request: Request) -> Response:
        return self.add()


class NetworkPresetSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(read_only=True)
    name = serializers.CharField(read_only=True)
    hosts = serializers.ListField(child=serializers.CharField(), read_only=True)
    enabled = serializers.BooleanField()


class NetworkPresetViewSet(viewsets.GenericViewSet[AllowedPreset]):
    """Sets of hosts that a workspace's admins can allow with one switch."""

    queryset = AllowedPreset.objects.none()
    serializer_class = NetworkPresetSerializer

    def list(self, request: Request, workspace_id: UUID) -> Response:
        chosen = AllowedPreset.objects.filter(workspace=_workspace(request, workspace_id))
        enabled = {row.preset for row in chosen}
        return Response({"results": [_preset(id, id in enabled) for id in PRESETS], "next": None})

    def partial_update(self, request: Request, workspace_id: UUID, preset: str) -> Response:
        row: dict[str, Any] = {"workspace": _workspace(request, workspace_id), "preset": preset}
        if preset not in PRESETS:
            raise Http404
        with auditing(AllowedPreset.objects.filter(**row), by=person(request)):
            if enabled := parse(NetworkPresetSerializer, request.data)["enabled"]:
                AllowedPreset.objects.get_or_create(**row)
            else:
                AllowedPreset.objects.filter(**row).delete()
        return Response(_preset(preset, enabled))


def _preset(id: str, enabled: bool) -> dict[str, object]:
    return {"id": id, **PRESETS[id]._asdict(), "enabled": enabled}
