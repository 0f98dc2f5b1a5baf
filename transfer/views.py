"""REST for export and import."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView
from typing_extensions import TypedDict

from artifacts.serving import BYTES, AnyAccept, serve_stream
from conversations.api.conversations import conversation_or_404
from core.api import parse
from core.handover import Body
from transfer import exporting, imports
from transfer.models import Import, ImportSource, ImportStatus
from transfer.parts import PART_BYTES
from workspaces import audit
from workspaces.access import person, workspaces_of
from workspaces.idempotency import idempotent
from workspaces.models import AuditAction

FORMATS = {"json": (exporting.as_json, "json"), "markdown": (exporting.as_markdown, "md")}


class ExportSerializer(serializers.Serializer[None]):
    format = serializers.ChoiceField(list(FORMATS), default="json")


class ExportView(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[ExportSerializer], responses=BYTES)
    def get(self, request: Request, pk: UUID) -> HttpResponseBase:
        """Download the whole conversation. The JSON can be imported."""
        conversation = conversation_or_404(request, pk)
        chosen = parse(ExportSerializer, request.query_params)["format"]
        audit.record(
            AuditAction.EXPORTED,
            by=person(request),
            workspace_id=conversation.workspace_id,
            target=conversation,
            format=chosen,
        )
        write, suffix = FORMATS[chosen]
        name = f"{str(conversation)[:60].strip()}.{suffix}"
        return serve_stream(request, Body(write(conversation)), name=name)


class ImportProblem(TypedDict):
    title: str
    cause: str


class ImportState(TypedDict):
    """`progress` runs from 0 to 1 during the upload, and again during the reading."""

    id: UUID
    workspace: UUID
    status: ImportStatus
    size: int
    part_size: int
    parts: int
    source: ImportSource | None
    progress: float
    added: int
    skipped: int
    failed: int
    left_out: int
    problems: list[ImportProblem]
    error: str
    created_at: datetime


class NewImportSerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField()
    size = serializers.IntegerField(min_value=0, help_text="The file's length in bytes.")


class ImportFilter(filters.FilterSet):  # type: ignore[misc]
    workspace = filters.UUIDFilter()


class ImportViewSet(viewsets.GenericViewSet[Import]):
    queryset = Import.objects.none()
    filterset_class = ImportFilter
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Import]:
        user = person(self.request)
        return Import.objects.filter(importer=user, workspace__members__user=user)

    @extend_schema(responses=ImportState)
    def list(self, request: Request) -> Response:
        """Your imports of the last 30 days, the newest first."""
        found = self.filter_queryset(self.get_queryset().order_by("-created_at"))
        page: Any = self.paginate_queryset(found)
        return self.get_paginated_response([_state(job) for job in page])

    @extend_schema(request=NewImportSerializer, responses={201: ImportState})
    @idempotent
    def create(self, request: Request) -> Response:
        """Announce an export of CubePlex, ChatGPT or Open WebUI. Then send its parts."""
        user, fields = person(request), parse(NewImportSerializer, request.data)
        fields["workspace"] = get_object_or_404(workspaces_of(user), pk=fields["workspace"])
        return Response(_state(imports.begin(importer=user, **fields)), status=201)

    @extend_schema(responses=ImportState)
    def retrieve(self, request: Request, pk: UUID) -> Response:
        """How far an import has come, and what it could not read."""
        return Response(_state(self.get_object()))

    @extend_schema(request={"application/octet-stream": bytes}, responses=ImportState)
    @action(detail=True, methods=["put"], url_path="parts/<int:number>")
    def part(self, request: Request, pk: UUID, number: int) -> Response:
        """Send the next `part_size` bytes, counting parts from 0. The last starts the import."""
        job = imports.receive(job=self.get_object(), number=number, data=request.body)
        return Response(_state(job))

    @extend_schema(request=None, responses=ImportState)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID) -> Response:
        """Stop it and delete the upload. The conversations that it has added stay."""
        return Response(_state(imports.end(self.get_object(), ImportStatus.STOPPED)))


def _state(job: Import) -> ImportState:
    uploading = job.status == ImportStatus.UPLOADING
    return {
        "id": job.pk,
        "workspace": job.workspace_id,
        "status": ImportStatus(job.status),
        "size": job.size,
        "part_size": PART_BYTES,
        "parts": job.parts,
        "source": ImportSource(job.source) if job.source else None,
        "progress": job.parts * PART_BYTES / job.size if uploading else job.progress,
        "added": job.added,
        "skipped": job.skipped,
        "failed": job.failed,
        "left_out": job.left_out,
        "problems": job.problems,
        "error": job.error,
        "created_at": job.created_at,
    }


router = SimpleRouter(use_regex_path=False)
router.register("imports", ImportViewSet)
urlpatterns = [*router.urls, path("conversations/<uuid:pk>/export/", ExportView.as_view())]
