"""REST for the board: the first page of every column in one request."""

from typing import Any

from django.db.models import Count, QuerySet
from django.urls import reverse
from django.utils.http import urlencode
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations import state
from conversations.listing import having_status, rows_for, waiting_for
from conversations.shapes import Row
from conversations.statuses import ConversationStatus
from core.api import parse
from core.formats import Pagination
from workspaces.access import person


class BoardQuerySerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField()
    project = serializers.UUIDField(required=False)
    assignee = serializers.UUIDField(required=False)
    your_turn = serializers.BooleanField(default=False, help_text="Only what waits for you.")


class Column(TypedDict):
    """The most recently active come first. `count` includes the later pages."""

    status: ConversationStatus
    count: int
    results: list[Row]
    next: str | None


class Board(TypedDict):
    columns: list[Column]


class FirstPage(Pagination):
    page_size = 25

    def decode_cursor(self, request: Request) -> None:
        """Later pages come from the list of conversations."""


class BoardView(APIView):
    @extend_schema(parameters=[BoardQuerySerializer], responses=Board)
    def get(self, request: Request) -> Response:
        """The conversations that you can see in a workspace, by status."""
        user, asked = person(request), parse(BoardQuerySerializer, request.query_params)
        your_turn = asked.pop("your_turn")
        rows = rows_for(user.pk).filter(**asked)
        if your_turn:
            rows, asked["your_turn"] = rows.filter(waiting_for(user.pk)), "true"
        counts = rows.values("pk").aggregate(
            **{each.value: Count("pk", filter=having_status(each)) for each in ConversationStatus}
        )
        later = request.build_absolute_uri(f"{reverse('conversation-list')}?{urlencode(asked)}")
        columns = [_column(request, rows, each, counts[each], later) for each in ConversationStatus]
        return Response(Board(columns=columns))


def _column(
    request: Request, rows: QuerySet[Any], status: ConversationStatus, count: int, later: str
) -> Column:
    paginator = FirstPage()
    page = paginator.paginate_queryset(rows.filter(having_status(status)), request)
    paginator.base_url = f"{later}&status={status}"
    results = [state.row(row, row.run_status) for row in page]
    return Column(status=status, count=count, results=results, next=paginator.get_next_link())
