"""REST for the archive, for deleting for good, and for removing a project."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import URLPattern, URLResolver, path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations import state
from conversations.api.conversations import DeleteSerializer, conversation_or_404
from conversations.models import Conversation
from conversations.shapes import State
from conversations.tidying import set_archived, tidied_by
from conversations.visibility import visible_to
from core.api import parse
from cubeplex.tidying import projects, purging
from cubeplex.tidying.stakes import Stakes, stakes_in
from workspaces import project_views
from workspaces.access import person, workspaces_of
from workspaces.projects import can_manage

AT_ONCE = 200


class Tidying(Stakes):
    """What archiving or deleting would end, and whether you may do either."""

    can_tidy: bool


class ProjectTidying(TypedDict):
    """What Archive all would reach, and what removing the project would, if you may do that."""

    archive: Stakes
    remove: Stakes | None


class ArchivedRow(TypedDict):
    id: UUID
    title: str
    project: UUID | None
    archived_at: datetime
    can_restore: bool
    can_purge: bool


class Progress(TypedDict):
    """One call takes up to 200 conversations. Repeat it while there are `more`."""

    done: int
    more: bool


class ArchiveSerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField()
    project = serializers.UUIDField(required=False)


class TidyingView(APIView):
    @extend_schema(responses=Tidying)
    def get(self, request: Request, pk: UUID) -> Response:
        """What to know before archiving or deleting it."""
        stakes = stakes_in(Conversation.objects.filter(pk=conversation_or_404(request, pk).pk))
        return Response({**stakes, "can_tidy": tidied_by(person(request)).filter(pk=pk).exists()})


class ArchiveView(APIView):
    @extend_schema(request=None, responses=State)
    def post(self, request: Request, pk: UUID) -> Response:
        """Hide and freeze it. This stops its run and its tasks, and empties Up next."""
        return _set_archived(request, pk, archived=True)


class RestoreView(APIView):
    @extend_schema(request=None, responses=State)
    def post(self, request: Request, pk: UUID) -> Response:
        """Take it out of the archive."""
        return _set_archived(request, pk, archived=False)


class PurgeView(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, pk: UUID) -> Response:
        """Delete an archived conversation of yours for good."""
        purging.purge_archived(conversation=conversation_or_404(request, pk), user=person(request))
        return Response(status=202)


class ArchivedView(generics.ListAPIView[Conversation]):
    queryset = Conversation.objects.none()

    @extend_schema(parameters=[ArchiveSerializer], responses=ArchivedRow)
    def get(self, request: Request) -> Response:
        """The archived conversations that you can see, the most recently archived first."""
        user, same = person(request), {"pk": OuterRef("pk")}
        archived = _within(request, request.query_params, visible_to(user))
        rows: Any = archived.filter(archived_at__isnull=False).annotate(
            can_restore=Exists(tidied_by(user).filter(**same)),
            can_purge=Exists(purging.purged_by(user).filter(**same)),
        )
        rows = rows.order_by("-archived_at").values(*ArchivedRow.__annotations__)
        return self.get_paginated_response(self.paginate_queryset(rows))


class PurgeAllView(APIView):
    @extend_schema(request=ArchiveSerializer, responses={202: Progress})
    def post(self, request: Request) -> Response:
        """Delete your archived conversations for good, in a workspace or one of its projects."""
        user = person(request)
        theirs = _within(request, request.data, purging.purged_by(user))
        purging.check_may_purge(user)
        progress = _some(theirs, lambda each: purging.purge_archived(conversation=each, user=user))
        return Response(progress, status=202)


class ProjectViewSet(project_views.ProjectViewSet):
    """The projects that you can open."""

    @extend_schema(parameters=[DeleteSerializer], responses={204: None})
    def destroy(self, request: Request, pk: UUID) -> Response:
        """Remove a project, and delete all its conversations. A linked folder is left as it is."""
        project, query = self.get_object(), parse(DeleteSerializer, request.query_params)
        projects.remove_project(project=project, user=person(request), **query)
        return Response(status=204)

    @extend_schema(responses=ProjectTidying)
    @action(detail=True)
    def tidying(self, request: Request, pk: UUID) -> Response:
        """What to know before archiving all its conversations, or removing it."""
        project, remove = self.get_object(), None
        if can_manage(person(request), project):
            remove = stakes_in(project.conversations.filter(deleted_at=None))
        return Response(ProjectTidying(archive=stakes_in(self._to_archive()), remove=remove))

    @extend_schema(request=None, responses=Progress)
    @action(detail=True, methods=["post"])
    def archive(self, request: Request, pk: UUID) -> Response:
        """Archive all its conversations that you may."""

        def archive(conversation: Conversation) -> None:
            set_archived(conversation=conversation, user=person(request), archived=True)

        return Response(_some(self._to_archive(), archive))

    def _to_archive(self) -> QuerySet[Conversation]:
        return tidied_by(person(self.request)).filter(project=self.get_object(), archived_at=None)


def _set_archived(request: Request, pk: UUID, *, archived: bool) -> Response:
    before = conversation_or_404(request, pk)
    set_archived(conversation=before, user=person(request), archived=archived)
    return Response(state.snapshot(conversation_or_404(request, pk), since=before.seq))


def _within(request: Request, data: Any, rows: QuerySet[Conversation]) -> QuerySet[Conversation]:
    place = parse(ArchiveSerializer, data)
    get_object_or_404(workspaces_of(person(request)), pk=place["workspace"])
    return rows.filter(**place)


def _some(rows: QuerySet[Conversation], act: Callable[[Conversation], None]) -> Progress:
    some = list(rows[:AT_ONCE])
    for conversation in some:
        act(conversation)
    return {"done": len(some), "more": rows.exists()}


router = SimpleRouter()
router.register("projects", ProjectViewSet)

urlpatterns: list[URLPattern | URLResolver] = [
    *router.urls,
    path("archived/", ArchivedView.as_view()),
    path("archived/purge/", PurgeAllView.as_view()),
    path("conversations/<uuid:pk>/tidying/", TidyingView.as_view()),
    path("conversations/<uuid:pk>/archive/", ArchiveView.as_view()),
    path("conversations/<uuid:pk>/restore/", RestoreView.as_view()),
    path("conversations/<uuid:pk>/purge/", PurgeView.as_view()),
]
