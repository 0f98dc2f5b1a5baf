"""Serves the whole log of a background task."""

from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.views import APIView

from artifacts.serving import AnyAccept, serve_stream
from conversations.api.background import end_of_log, tasks_in
from conversations.background import logs
from core.handover import Body


class TaskLogView(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "text/plain"): bytes})
    def get(self, request: Request, pk: UUID, number: int) -> HttpResponseBase:
        """All that a task has printed so far, as a download."""
        task = get_object_or_404(tasks_in(request, pk), number=number)
        sandbox = task.sandbox
        size = end_of_log(sandbox, task.job, running=task.ended_at is None)["size"]
        body = Body(logs.whole(sandbox, task.job, size))
        return serve_stream(request, body, name=f"task-{number}.txt")
