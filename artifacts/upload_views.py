"""REST for the files that people attach to messages."""

from pathlib import PurePosixPath
from uuid import UUID

from django.http import Http404, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from artifacts import uploads
from artifacts.serving import BYTES, AnyAccept, serve_stored
from conversations.attachments import described
from conversations.details import File
from conversations.models import Attachment
from core.api import parse
from workspaces.access import person, workspaces_of
from workspaces.idempotency import HEADER, idempotent


class AttachmentSerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField()
    file = serializers.FileField(allow_empty_file=True)


class AttachmentViewSet(viewsets.ViewSet):
    lookup_value_converter = "uuid"
    parser_classes = [MultiPartParser]
    content_negotiation_class = AnyAccept

    @extend_schema(request=AttachmentSerializer, parameters=[HEADER], responses={201: File})
    def create(self, request: Request) -> Response:
        """Upload a file, to name in a message's `files` within 30 days."""
        user, fields = person(request), parse(AttachmentSerializer, request.data)
        workspace = get_object_or_404(workspaces_of(user), pk=fields["workspace"])
        file = uploads.take_in(workspace=workspace, uploader=user, sent=fields["file"])
        try:
            return self._keep(request, file)
        finally:
            if file._state.adding:  # It repeated an earlier upload.
                uploads.discard_stored(file)

    @extend_schema(responses=File)
    def retrieve(self, request: Request, pk: UUID) -> Response:
        """A file that you uploaded, or that is in a conversation you can see."""
        return Response(described(self._find(pk)))

    @extend_schema(responses=BYTES)
    @action(detail=True)
    def download(self, request: Request, pk: UUID) -> HttpResponseBase:
        """The file, exactly as it was uploaded."""
        file = self._find(pk)
        return serve_stored(request, file.original, name=file.name)

    @extend_schema(responses=BYTES)
    @action(detail=True)
    def picture(self, request: Request, pk: UUID) -> HttpResponseBase:
        """An image as models see it: upright, and at most 1,568 pixels a side."""
        if (file := self._find(pk)).kind != Attachment.Kind.IMAGE:
            raise Http404
        name = f"{PurePosixPath(file.name).stem}.{file.media_type.removeprefix('image/')}"
        return serve_stored(request, file.converted, name=name, inline=True)

    @idempotent
    def _keep(self, request: Request, file: Attachment) -> Response:
        file.save(force_insert=True)
        return Response(described(file), status=201)

    def _find(self, pk: UUID) -> Attachment:
        return get_object_or_404(uploads.attachments_of(person(self.request)), pk=pk)


router = SimpleRouter(use_regex_path=False)
router.register("files", AttachmentViewSet, basename="files")
urlpatterns = router.urls
