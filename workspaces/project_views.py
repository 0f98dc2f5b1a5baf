"""REST for projects, and for the server folders that they can be linked to."""

from contextlib import AbstractContextManager
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from workspaces.access import IsSiteAdmin, person, projects_of, workspaces_of
from workspaces.audit import auditing
from workspaces.folders import checked_path
from workspaces.idempotency import idempotent
from workspaces.models import Project, ServerFolder
from workspaces.projects import can_manage, create_project, edit_project

MAX_TEXT = 50_000
MAX_VALUE = 20_000


class ProjectSerializer(serializers.ModelSerializer[Project]):
    folder = serializers.CharField(source="folder.path", allow_null=True, read_only=True)
    variables = serializers.SerializerMethodField(help_text="Their names. Values are never shown.")
    can_manage = serializers.SerializerMethodField()
    connected = serializers.SerializerMethodField(help_text="To GitHub: new tasks get a checkout.")

    class Meta:
        model = Project
        fields = read_only_fields = [
            *("id", "workspace", "creator", "name", "open", "opens_conversations", "instructions"),
            *("setup_script", "variables", "git_url", "cloned", "folder", "status", "log"),
            *("can_manage", "connected"),
        ]

    def get_variables(self, project: Project) -> list[str]:
        return sorted(project.variables)

    def get_can_manage(self, project: Project) -> bool:
        return can_manage(person(self.context["request"]), project)

    def get_connected(self, project: Project) -> bool:
        return hasattr(project, "repository")


class ProjectSettingsSerializer(serializers.Serializer[None]):
    name = serializers.CharField(required=False, max_length=100)
    open = serializers.BooleanField(required=False, help_text="To every member of the workspace.")
    opens_conversations = serializers.BooleanField(required=False, help_text="New ones start open.")
    instructions = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT)
    setup_script = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT)
    variables = serializers.DictField(
        child=serializers.CharField(allow_null=True, trim_whitespace=False, max_length=MAX_VALUE),
        required=False,
        help_text="Secret variables to set, or with null to remove. Others stay.",
    )
    git_url = serializers.CharField(required=False, allow_blank=True, max_length=1000)
    git_token = serializers.CharField(required=False, allow_blank=True, max_length=1000)


class NewProjectSerializer(ProjectSettingsSerializer):
    workspace = serializers.UUIDField()
    name = serializers.CharField(max_length=100)
    folder = serializers.UUIDField(required=False, help_text="One of `folders/`.")


class ProjectViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Project]
):
    """The projects that you can open."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer
    filterset_fields = ["workspace"]

    def get_queryset(self) -> QuerySet[Project]:
        theirs = projects_of(person(self.request)).select_related("repository")
        return theirs.order_by("created_at")

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    @idempotent
    def create(self, request: Request) -> Response:
        """Start a project: empty, from a Git URL, or on a server folder."""
        user, fields = person(request), parse(NewProjectSerializer, request.data)
        fields["workspace"] = get_object_or_404(workspaces_of(user), pk=fields["workspace"])
        return Response(self.get_serializer(create_project(creator=user, **fields)).data, 201)

    @extend_schema(request=ProjectSettingsSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change a project. A changed set-up script runs at once."""
        return self._edit(**parse(ProjectSettingsSerializer, request.data))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def prepare(self, request: Request, pk: UUID) -> Response:
        """Try a failed clone again, and run the set-up script again."""
        return self._edit(prepare=True)

    def _edit(self, **fields: Any) -> Response:
        project = edit_project(project=self.get_object(), user=person(self.request), **fields)
        return Response(self.get_serializer(project).data)


class FolderSerializer(serializers.ModelSerializer[ServerFolder]):
    path = serializers.CharField(max_length=1000)

    class Meta:
        model = ServerFolder
        fields = ["id", "workspace", "path"]

    def validate_path(self, path: str) -> str:
        return checked_path(path)


class FolderViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet[ServerFolder],
):
    """Server folders that no project uses yet. Site admins allow them and take them back."""

    queryset = ServerFolder.objects.none()
    serializer_class = FolderSerializer
    filterset_fields = ["workspace"]

    def get_permissions(self) -> list[BasePermission]:
        return [IsAuthenticated() if self.action == "list" else IsSiteAdmin()]

    def get_queryset(self) -> QuerySet[ServerFolder]:
        user, free = person(self.request), ServerFolder.objects.filter(project=None)
        return (free if user.is_staff else free.filter(workspace__members__user=user)).order_by(
            "path"
        )

    def perform_create(self, serializer: Any) -> None:
        with self._auditing(serializer.validated_data["path"]):
            serializer.save()

    def perform_destroy(self, instance: ServerFolder) -> None:
        with self._auditing(instance.path):
            instance.delete()

    def _auditing(self, path: str) -> AbstractContextManager[None]:
        return auditing(ServerFolder.objects.filter(path=path), by=person(self.request))
