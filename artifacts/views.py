"""REST for artifacts: the library, and each version's files, preview and download."""

from datetime import datetime
from pathlib import PurePosixPath
from typing import get_args
from uuid import UUID

from django.http import Http404, HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from artifacts import signed
from artifacts.archives import zipped
from artifacts.library import newest_in, paths_of
from artifacts.models import Version
from artifacts.previews import Preview, preview_of
from artifacts.serving import BYTES, AnyAccept, serve_stored, serve_stream
from conversations.api.conversations import conversation_or_404
from conversations.details import ArtifactKind, Presented
from conversations.visibility import visible_to
from core.api import parse
from core.handover import Body
from workspaces.access import person


class ArtifactRow(Presented):
    """The newest version of an artifact."""

    conversation: UUID
    conversation_title: str
    created_at: datetime


class VersionRow(TypedDict):
    version: int
    created_at: datetime


class ArtifactState(Presented):
    """One version, with its files (the main one first) and all versions from the newest."""

    files: list[str]
    versions: list[VersionRow]


class VersionSerializer(serializers.Serializer[None]):
    version = serializers.IntegerField(required=False, help_text="By default, the newest.")


class PreviewSerializer(VersionSerializer):
    file = serializers.CharField(
        required=False, trim_whitespace=False, help_text="One of a folder's `files`."
    )


class ArtifactFilter(filters.FilterSet):  # type: ignore[misc]
    workspace = filters.UUIDFilter("conversation__workspace")
    conversation = filters.UUIDFilter()
    kind = filters.ChoiceFilter(choices=[(kind, kind) for kind in get_args(ArtifactKind)])


class LibraryView(generics.ListAPIView[Version]):
    queryset = Version.objects.none()
    filterset_class = ArtifactFilter

    @extend_schema(responses=ArtifactRow)
    def get(self, request: Request) -> Response:
        """The artifacts of the conversations that you can see, the most recently changed first."""
        conversations = visible_to(person(request))
        if not request.query_params.get("conversation"):
            conversations = conversations.filter(listed=True)
        rows = self.filter_queryset(newest_in(conversations))
        return self.get_paginated_response(
            [_row(row) for row in self.paginate_queryset(rows) or []]
        )


class ArtifactView(APIView):
    @extend_schema(parameters=[VersionSerializer], responses=ArtifactState)
    def get(self, request: Request, pk: UUID, number: int) -> Response:
        """One version of an artifact."""
        version = _version_or_404(request, pk, number)
        same = Version.objects.filter(conversation=version.conversation_id, artifact=number)
        every = same.order_by("-number")
        versions = [VersionRow(version=each.number, created_at=each.created_at) for each in every]
        return Response({**version.presented, "files": paths_of(version), "versions": versions})


class PreviewView(APIView):
    @extend_schema(parameters=[PreviewSerializer], responses=Preview)
    def get(self, request: Request, pk: UUID, number: int) -> Response:
        """What to draw for one of a version's files."""
        version = _version_or_404(request, pk, number)
        path = parse(PreviewSerializer, request.query_params).get("file") or paths_of(version)[0]
        file = get_object_or_404(version.files.all(), path=path)
        return Response(preview_of(file, signed.address(file, person(request))))


class DownloadView(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[VersionSerializer], responses=BYTES)
    def get(self, request: Request, pk: UUID, number: int) -> HttpResponseBase:
        """A version's file, or its folder as a zip."""
        version = _version_or_404(request, pk, number)
        files = list(version.files.order_by("path"))
        if not version.folder:
            return serve_stored(request, files[0].key, name=files[0].path)
        name = PurePosixPath(version.path).name or "workspace"
        return serve_stream(request, Body(zipped(files)), name=f"{name}.zip")


def _version_or_404(request: Request, pk: UUID, number: int) -> Version:
    versions = conversation_or_404(request, pk).root.versions.filter(artifact=number)
    if (asked := parse(VersionSerializer, request.query_params).get("version")) is not None:
        versions = versions.filter(number=asked)
    if version := versions.order_by("number").last():
        return version
    raise Http404


def _row(version: Version) -> ArtifactRow:
    return {
        **version.presented,
        "conversation": version.conversation_id,
        "conversation_title": version.conversation.title,
        "created_at": version.created_at,
    }
