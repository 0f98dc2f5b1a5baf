"""REST for a conversation's background tasks, and for the output of commands as they run."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations.api.conversations import conversation_or_404
from conversations.background import logs
from conversations.background.actions import stop_all, stop_task
from conversations.models import Task
from conversations.statuses import EntryKind, EntryStatus, TaskStatus
from core.api import parse
from core.errors import RefusalError
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import RefusedError
from workspaces.access import person

PAGE_BYTES = 64 * 1024


class TaskState(TypedDict):
    """`number` is that of the entry whose call started it. A monitor has an `until`."""

    number: int
    status: TaskStatus
    command: str
    until: str
    timeout: int
    exit_code: int | None
    reason: str
    starter: str
    started_at: datetime
    deadline: datetime
    ended_at: datetime | None


class StopAllSerializer(serializers.Serializer[None]):
    generation = serializers.IntegerField(min_value=0, help_text="The one that you last saw.")


class StoppedAll(TypedDict):
    """`applied` is false if that generation was already stopped, and then nothing was touched."""

    applied: bool


class TaskFilter(filters.FilterSet):  # type: ignore[misc]
    unfinished = filters.BooleanFilter("ended_at", "isnull")


def task_state(task: Task) -> TaskState:
    return {
        "number": task.number,
        "status": TaskStatus(task.status),
        "command": task.command,
        "until": task.until,
        "timeout": task.seconds,
        "exit_code": task.exit_code,
        "reason": task.explanation,
        "starter": task.starter.name,
        "started_at": task.started_at,
        "deadline": task.started_at + timedelta(seconds=task.seconds),
        "ended_at": task.ended_at,
    }


def tasks_in(request: Request, conversation_id: UUID) -> QuerySet[Task]:
    return conversation_or_404(request, conversation_id).task_set.select_related("starter")


def end_of_log(sandbox: Sandbox, job: str, *, running: bool) -> logs.LogTail:
    try:
        return async_to_sync(logs.tail)(sandbox, job, PAGE_BYTES)
    except RefusedError:
        if running:  # It is about to begin.
            return {"text": "", "size": 0, "cut": False}
        sentence = (
            "There is no log: the command never began, or the sandbox that ran it was removed."
        )
        raise RefusalError("log_gone", sentence, status=410) from None


class TaskViewSet(viewsets.GenericViewSet[Task]):
    queryset = Task.objects.none()
    filterset_class = TaskFilter
    lookup_field = "number"
    lookup_value_converter = "int"

    def get_object(self) -> Task:
        tasks = tasks_in(self.request, self.kwargs["pk"])
        return get_object_or_404(tasks, number=self.kwargs["number"])

    @extend_schema(responses=TaskState)
    def list(self, request: Request, pk: UUID) -> Response:
        """The conversation's background tasks, the newest first."""
        tasks = self.filter_queryset(tasks_in(request, pk).order_by("-number"))
        page: Any = self.paginate_queryset(tasks)
        return self.get_paginated_response([task_state(task) for task in page])

    @extend_schema(responses=TaskState)
    def retrieve(self, request: Request, pk: UUID, number: int) -> Response:
        """One task."""
        return Response(task_state(self.get_object()))

    @extend_schema(responses=logs.LogTail)
    @action(detail=True)
    def output(self, request: Request, pk: UUID, number: int) -> Response:
        """The last 64 KB of a task's output. This does not wake its sandbox."""
        task = self.get_object()
        return Response(end_of_log(task.sandbox, task.job, running=task.ended_at is None))

    @extend_schema(request=None, responses={202: TaskState})
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID, number: int) -> Response:
        """Stop one task. It is `stopping` until the sandbox confirms."""
        stop_task(self.get_object(), by=person(request).name)
        return Response(task_state(self.get_object()), status=202)


class CallOutputView(APIView):
    @extend_schema(responses=logs.LogTail)
    def get(self, request: Request, pk: UUID, number: int) -> Response:
        """The last 64 KB that a `bash` call has printed so far. `number` is its entry's."""
        conversation = conversation_or_404(request, pk)
        commands = conversation.entries.filter(kind=EntryKind.TOOL, blocks__0__name="bash")
        call = get_object_or_404(commands, number=number)
        running = call.status == EntryStatus.RUNNING
        return Response(end_of_log(conversation.sandbox, call.job, running=running))


class StopAllView(APIView):
    @extend_schema(request=StopAllSerializer, responses={202: StoppedAll})
    def post(self, request: Request, pk: UUID) -> Response:
        """Stop the run and all background tasks. A repeat cannot touch work that began since."""
        conversation = conversation_or_404(request, pk)
        fields = parse(StopAllSerializer, request.data)
        applied = stop_all(conversation=conversation, user=person(request), **fields)
        return Response(StoppedAll(applied=applied), status=202)
