"""REST for a sandbox's files, the same under a conversation and under a project."""

from functools import partial
from pathlib import PurePosixPath
from urllib.parse import urlencode
from uuid import UUID

from asgiref.sync import async_to_sync
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.files import editing, shapes
from artifacts.files.shapes import SandboxFile, file_shape
from artifacts.previews import Preview, preview_in
from artifacts.serving import BYTES, CHUNK_BYTES, AnyAccept, serve_from_sandbox, serve_stream
from conversations.api.conversations import conversation_or_404
from conversations.changes import check_changeable
from conversations.checkouts.browsing import clone_if_due
from core.api import parse
from core.errors import RefusalError
from core.handover import Body
from sandboxes.client import Sandbox
from sandboxes.opening import project_sandbox
from workspaces.access import person, projects_of


class FilesView(APIView):
    owner = ""

    def sandbox(self, pk: UUID) -> Sandbox:
        if self.owner == "projects":
            return project_sandbox(get_object_or_404(projects_of(person(self.request)), pk=pk))
        conversation = conversation_or_404(self.request, pk)
        if self.request.method in ("POST", "PUT"):
            check_changeable(conversation)
        clone_if_due(conversation)
        return conversation.sandbox


class FolderView(FilesView):
    @extend_schema(parameters=[shapes.FolderQuerySerializer], responses=shapes.SandboxFolder)
    def get(self, request: Request, pk: UUID) -> Response:
        """List one folder: folders first, then by name."""
        query = parse(shapes.FolderQuerySerializer, request.query_params)
        listing = async_to_sync(self.sandbox(pk).listing)(query["path"])
        files = [file_shape(info) for info in listing["files"]]
        return Response(shapes.SandboxFolder(files=files, more=listing["more"]))


class InfoView(FilesView):
    @extend_schema(parameters=[shapes.FileQuerySerializer], responses=SandboxFile)
    def get(self, request: Request, pk: UUID) -> Response:
        query = parse(shapes.FileQuerySerializer, request.query_params)
        return Response(file_shape(async_to_sync(self.sandbox(pk).info)(query["path"])))


class ContentView(FilesView):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[shapes.ContentQuerySerializer], responses=BYTES)
    def get(self, request: Request, pk: UUID) -> HttpResponseBase:
        """Download a file, or one `Range` of it."""
        query = parse(shapes.ContentQuerySerializer, request.query_params)
        return serve_from_sandbox(request, self.sandbox(pk), **query)


class FilePreviewView(FilesView):
    @extend_schema(parameters=[shapes.FileQuerySerializer], responses=Preview)
    def get(self, request: Request, pk: UUID) -> Response:
        """What to draw for a file."""
        file = parse(shapes.FileQuerySerializer, request.query_params)["path"]
        query = urlencode({"path": file, "inline": "true"})
        url = f"{request.path.removesuffix('preview/')}content/?{query}"
        return Response(preview_in(self.sandbox(pk), file, url))


class ArchiveView(FilesView):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[shapes.FolderQuerySerializer], responses=BYTES)
    def get(self, request: Request, pk: UUID) -> HttpResponseBase:
        """Download a folder as a tar."""
        folder = parse(shapes.FolderQuerySerializer, request.query_params)["path"]
        archive = async_to_sync(self.sandbox(pk).archive)(folder)
        name = f"{PurePosixPath(folder).name or 'workspace'}.tar"
        return serve_stream(request, Body(archive, archive.close), name=name)


class TextView(FilesView):
    @extend_schema(parameters=[shapes.FileQuerySerializer], responses=editing.FileText)
    def get(self, request: Request, pk: UUID) -> Response:
        query = parse(shapes.FileQuerySerializer, request.query_params)
        return Response(async_to_sync(editing.open_text)(self.sandbox(pk), **query))

    @extend_schema(request=shapes.SaveTextSerializer, responses=SandboxFile)
    def put(self, request: Request, pk: UUID) -> Response:
        """Save an edit. It is refused as `changed` unless the file is still at `version`."""
        fields = parse(shapes.SaveTextSerializer, request.data)
        return Response(file_shape(async_to_sync(editing.save_text)(self.sandbox(pk), **fields)))


class UploadView(FilesView):
    @extend_schema(
        parameters=[shapes.PartQuerySerializer],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=shapes.Received,
    )
    def put(self, request: Request, pk: UUID, upload: UUID) -> Response:
        """Send the next part of an upload, whose id the client makes up. Repeats are harmless."""
        offset = parse(shapes.PartQuerySerializer, request.query_params)["offset"]
        sandbox = self.sandbox(pk)
        if offset + int(request.headers.get("Content-Length") or 0) > shapes.MAX_UPLOAD_BYTES:
            raise RefusalError("too_large", "An upload may be up to 1 GB.", status=413)
        # A body that is read whole stays in memory until the collector finds its request.
        part = iter(partial(request.read, CHUNK_BYTES), b"")
        return Response({"size": async_to_sync(sandbox.add_part)(upload, offset, part)})

    @extend_schema(request=shapes.FinishUploadSerializer, responses={201: SandboxFile})
    def post(self, request: Request, pk: UUID, upload: UUID) -> Response:
        """Make the file from its parts. Repeats are harmless."""
        fields = parse(shapes.FinishUploadSerializer, request.data)
        info = async_to_sync(self.sandbox(pk).join_parts)(
            upload,
            str(PurePosixPath(fields["folder"], fields["name"])),
            size=fields["size"],
            taken="replace" if fields["replace"] else "rename",
        )
        return Response(file_shape(info), status=201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: UUID, upload: UUID) -> Response:
        """Give up an upload."""
        async_to_sync(self.sandbox(pk).drop_parts)(upload)
        return Response(status=204)


VIEWS: dict[str, type[FilesView]] = {
    "": FolderView,
    "info/": InfoView,
    "content/": ContentView,
    "preview/": FilePreviewView,
    "archive/": ArchiveView,
    "text/": TextView,
    "uploads/<uuid:upload>/": UploadView,
}
urlpatterns: list[URLPattern] = [
    path(f"{owner}/<uuid:pk>/files/{tail}", view.as_view(owner=owner))
    for owner in ("conversations", "projects")
    for tail, view in VIEWS.items()
]
