"""REST for the signed-in person and their workspaces."""

from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db.models import QuerySet
from rest_framework import generics, mixins, serializers, viewsets
from rest_framework.exceptions import PermissionDenied

from workspaces.access import MANAGERS, person, workspaces_of
from workspaces.models import Member, Permissions, User, Workspace


class MeSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "email", "name", "site_admin", "time_zone", "show_tokens", "enter_steers"]
        read_only_fields = ["email", "site_admin"]

    def validate_time_zone(self, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise serializers.ValidationError("Use a name such as Europe/Berlin.") from None


class MeView(generics.RetrieveUpdateAPIView[User]):
    """The person who is asking, and their preferences."""

    serializer_class = MeSerializer
    http_method_names = ["get", "patch"]

    def get_object(self) -> User:
        return person(self.request)


class WorkspaceSerializer(serializers.ModelSerializer[Workspace]):
    role = serializers.ChoiceField(Member.Role.choices, read_only=True)
    can_manage = serializers.SerializerMethodField()
    allowed_permissions = serializers.ListField(
        child=serializers.ChoiceField(Permissions.choices), read_only=True
    )

    class Meta:
        model = Workspace
        fields = ["id", "name", "role", "can_manage", "max_permissions", "allowed_permissions"]

    def get_can_manage(self, workspace: Any) -> bool:
        return workspace.role in MANAGERS


class WorkspaceViewSet(
    mixins.ListModelMixin, mixins.UpdateModelMixin, viewsets.GenericViewSet[Workspace]
):
    """Your workspaces. An admin of one can rename it and cap its permission mode."""

    queryset = Workspace.objects.none()
    serializer_class = WorkspaceSerializer
    http_method_names = ["get", "patch"]

    def get_queryset(self) -> QuerySet[Workspace]:
        return workspaces_of(person(self.request))

    def perform_update(self, serializer: Any) -> None:
        if serializer.instance.role not in MANAGERS:
            raise PermissionDenied("Only an admin of this workspace can change it.")
        serializer.save()
