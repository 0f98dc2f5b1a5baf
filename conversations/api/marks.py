"""REST for pins, unread marks and bookmarks. PUT sets one and DELETE clears it."""

from typing import Any
from uuid import UUID

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from conversations.api.conversations import conversation_or_404
from conversations.api.turns import outcome_or_404
from conversations.marks import actions, reading
from conversations.marks.models import Bookmark
from conversations.marks.shapes import BookmarkRow, MarkList
from core.api import parse
from workspaces.access import person, projects_of


class MarksQuerySerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField()


class MarksView(APIView):
    @extend_schema(parameters=[MarksQuerySerializer], responses=MarkList)
    def get(self, request: Request) -> Response:
        """Your marks in a workspace, on one page. Of the `unseen`, it has the newest 1,000."""
        workspace = parse(MarksQuerySerializer, request.query_params)["workspace"]
        return Response(MarkList(results=reading.marks_of(person(request), workspace), next=None))


@extend_schema(request=None, responses={204: None})
class SwitchView(APIView):
    def put(self, request: Request, **address: Any) -> Response:
        self.switch(request, on=True, **address)
        return Response(status=204)

    def delete(self, request: Request, **address: Any) -> Response:
        self.switch(request, on=False, **address)
        return Response(status=204)

    switch: Any


class PinView(SwitchView):
    """Pin or unpin a conversation, for yourself."""

    def switch(self, request: Request, pk: UUID, on: bool) -> None:
        conversation = conversation_or_404(request, pk)
        actions.pin_conversation(conversation=conversation, user=person(request), on=on)


class ProjectPinView(SwitchView):
    """Pin or unpin a project, for yourself."""

    def switch(self, request: Request, pk: UUID, on: bool) -> None:
        project = get_object_or_404(projects_of(person(request)), pk=pk)
        actions.pin_project(project=project, user=person(request), on=on)


class UnreadView(SwitchView):
    """Mark a conversation unread or read, for yourself."""

    def switch(self, request: Request, pk: UUID, on: bool) -> None:
        mark = actions.mark_unread if on else actions.mark_read
        mark(conversation=conversation_or_404(request, pk), user=person(request))


class BookmarkView(SwitchView):
    """Set or clear your bookmark on the turn that this outcome entry ends."""

    def switch(self, request: Request, pk: UUID, number: int, on: bool) -> None:
        outcome = outcome_or_404(request, pk, number)
        actions.bookmark_turn(outcome=outcome, user=person(request), on=on)


class BookmarkFilter(filters.FilterSet):  # type: ignore[misc]
    workspace = filters.UUIDFilter("conversation__workspace")
    conversation = filters.UUIDFilter()


class BookmarkViewSet(viewsets.GenericViewSet[Bookmark]):
    queryset = Bookmark.objects.none()
    filterset_class = BookmarkFilter

    @extend_schema(responses=BookmarkRow)
    def list(self, request: Request) -> Response:
        """Your bookmarks, the newest first."""
        bookmarks = self.filter_queryset(reading.bookmarks_of(person(request)))
        page: Any = self.paginate_queryset(bookmarks)
        return self.get_paginated_response([reading.bookmark_row(each) for each in page])
