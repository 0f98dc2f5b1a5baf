"""REST for whether the agent has a sandbox at all, and for restarting a project's."""

from uuid import UUID

from asgiref.sync import async_to_sync
from drf_spectacular.utils import extend_schema
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from sandboxes import client
from sandboxes.opening import project_sandbox
from workspaces.access import person, projects_of


class SandboxState(TypedDict):
    """`problem` says why the agent has no sandbox tools and how to fix it. Empty if it has."""

    problem: str


class SandboxView(APIView):
    @extend_schema(responses=SandboxState)
    def get(self, request: Request) -> Response:
        try:
            problem = async_to_sync(client.problem)()
        except client.SandboxUnavailableError as error:
            problem = str(error)
        return Response(SandboxState(problem=problem))


class ProjectRestartView(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: UUID) -> Response:
        """End every process in the project's sandbox. Its files stay."""
        project = get_object_or_404(projects_of(person(request)), pk=pk)
        async_to_sync(project_sandbox(project).restart)()
        return Response(status=204)
