"""REST for whether the agent has a sandbox at all."""

from asgiref.sync import async_to_sync
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from sandboxes import client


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
