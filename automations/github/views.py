"""REST for a project's repository, a conversation's pull request, and GitHub's webhooks."""

from typing import Any
from uuid import UUID

from django.urls import path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from automations.github import connecting, webhooks
from conversations.api.conversations import conversation_or_404
from conversations.pulls.actions import set_state
from conversations.pulls.models import PullRequestLink, PullState
from core import home
from core.api import ErrorSerializer, parse
from workspaces.access import person, projects_of, workspaces_of
from workspaces.github.models import Repository
from workspaces.idempotency import HEADER, idempotent
from workspaces.models import Project
from workspaces.project_views import NewProjectSerializer, ProjectSerializer

REFUSALS = {409: ErrorSerializer, 424: ErrorSerializer}
SIGNATURE = OpenApiParameter("X-Hub-Signature-256", location=OpenApiParameter.HEADER, required=True)


def _optional(max_length: int, help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=max_length, help_text=help_text
    )


class RepositorySettingsSerializer(serializers.Serializer[None]):
    token = _optional(1000, "A personal access token. Or give `app_id` and `private_key`.")
    app_id = _optional(100, "The ID or client ID of an App that is installed on the repository.")
    private_key = _optional(10_000, "The App's, as PEM.")
    base_branch = _optional(255, "Empty means the repository's default branch.")
    webhook_secret = _optional(1000, "Without one, pull requests are only polled.")


class NewRepositorySerializer(RepositorySettingsSerializer):
    address = serializers.CharField(max_length=400, help_text="Of the repository's page.")


class NewGitHubProjectSerializer(NewProjectSerializer):
    folder = git_url = git_token = None  # type: ignore[assignment]
    repository = NewRepositorySerializer()


class RepositorySerializer(serializers.ModelSerializer[Repository]):
    has_webhook_secret = serializers.SerializerMethodField()

    class Meta:
        model = Repository
        fields = ["address", "base_branch", "app_id", "has_webhook_secret", "heard_at"]
        read_only_fields = fields

    def get_has_webhook_secret(self, repository: Repository) -> bool:
        return bool(repository.webhook_secret)


class GitHubConnectionSerializer(serializers.Serializer[Any]):
    repository = RepositorySerializer(allow_null=True)
    webhook_url = serializers.CharField()


class GitHubProjectsView(APIView):
    @extend_schema(
        request=NewGitHubProjectSerializer,
        responses={201: ProjectSerializer, **REFUSALS},
        parameters=[HEADER],
    )
    def post(self, request: Request) -> Response:
        """Start a project from a repository. If GitHub refuses, the answer is a 424 with why."""
        fields = parse(NewGitHubProjectSerializer, request.data)
        theirs = workspaces_of(person(request))
        fields["workspace"] = get_object_or_404(theirs, pk=fields["workspace"])
        fields["repository"] = connecting.checked(**fields["repository"])
        return self._start(request, fields)

    @idempotent  # It opens a transaction, which must not wait for GitHub.
    def _start(self, request: Request, fields: dict[str, Any]) -> Response:
        project = connecting.start_project(creator=person(request), **fields)
        return Response(ProjectSerializer(project, context={"request": request}).data, 201)


class RepositoryView(APIView):
    @extend_schema(responses=GitHubConnectionSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """The project's repository on GitHub, or null. Secrets are never shown."""
        return _connection(Repository.objects.filter(project=_project(request, pk)).first())

    @extend_schema(
        request=RepositorySettingsSerializer,
        responses={200: GitHubConnectionSerializer, **REFUSALS},
    )
    def put(self, request: Request, pk: UUID) -> Response:
        """Connect it to the repository that it was cloned from. What you leave out stays."""
        project, given = _project(request, pk), parse(RepositorySettingsSerializer, request.data)
        return _connection(connecting.connect(project=project, user=person(request), **given))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: UUID) -> Response:
        """Forget the credentials, and stop following its pull requests."""
        connecting.disconnect(project=_project(request, pk), user=person(request))
        return Response(status=204)


class ReadyView(APIView):
    @extend_schema(request=None, responses={200: PullRequestLink, **REFUSALS})
    def post(self, request: Request, pk: UUID) -> Response:
        """Mark the pull request ready, which moves the conversation to Under review."""
        conversation = conversation_or_404(request, pk)
        return Response(set_state(conversation=conversation, state=PullState.READY))


class ResumeView(APIView):
    @extend_schema(request=None, responses={200: PullRequestLink, **REFUSALS})
    def post(self, request: Request, pk: UUID) -> Response:
        """Make the pull request a draft, and the conversation Active."""
        conversation = conversation_or_404(request, pk)
        return Response(set_state(conversation=conversation, state=PullState.DRAFT))


class WebhookView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(
        request=OpenApiTypes.OBJECT,
        parameters=[SIGNATURE],
        responses={204: None, 400: ErrorSerializer, 403: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """For GitHub's `pull_request` events. The signature is the only credential."""
        webhooks.receive(body=request.body, signature=request.headers.get(SIGNATURE.name, ""))
        return Response(status=204)


def _project(request: Request, pk: UUID) -> Project:
    return get_object_or_404(projects_of(person(request)), pk=pk)


def _connection(repository: Repository | None) -> Response:
    found = {"repository": repository, "webhook_url": home.URL + reverse("github_webhook")}
    return Response(GitHubConnectionSerializer(found).data)


urlpatterns = [
    path("github/projects/", GitHubProjectsView.as_view()),
    path("github/webhook/", WebhookView.as_view(), name="github_webhook"),
    path("projects/<uuid:pk>/repository/", RepositoryView.as_view()),
    path("conversations/<uuid:pk>/pull-request/ready/", ReadyView.as_view()),
    path("conversations/<uuid:pk>/pull-request/resume/", ResumeView.as_view()),
]
