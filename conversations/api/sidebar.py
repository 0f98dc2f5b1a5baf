"""REST for all that the sidebar first shows. One request costs far less than one for each part."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations import state
from conversations.listing import ACTIVE_RUNS, ORDERS, rows_for
from conversations.marks.models import Mark
from conversations.marks.reading import marks_of
from conversations.marks.shapes import MarkState
from conversations.shapes import Row
from core.api import parse
from core.formats import Pagination
from core.prepared import prepared
from workspaces.access import person


class SidebarQuerySerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField()
    project = serializers.UUIDField(required=False)
    order = serializers.ChoiceField(list(ORDERS), default="activity")


class Sidebar(TypedDict):
    """The list's first page. `on_top` has the working and the pinned, however old they are."""

    results: list[Row]
    next: str | None
    on_top: list[Row]
    marks: list[MarkState]


class SidebarView(APIView):
    @extend_schema(parameters=[SidebarQuerySerializer], responses=Sidebar)
    def get(self, request: Request) -> Response:
        """Your recent, working and pinned conversations in a workspace, and your marks there."""
        user, place = person(request), parse(SidebarQuerySerializer, request.query_params)
        order, project = ORDERS[place.pop("order")], place.get("project")
        paginator = Pagination()
        rows = rows_for(user.pk).filter(archived_at=None, **place).order_by(order)
        page = paginator.paginate_queryset(rows, request)
        later = f"{reverse('conversation-list')}?{request.query_params.urlencode()}"
        paginator.base_url = request.build_absolute_uri(later)
        on_top = [
            row for row in _on_top(user.pk, place["workspace"]) if project in (None, row.project_id)
        ]
        return Response(
            Sidebar(
                results=[state.row(row, row.run_status) for row in page],
                next=paginator.get_next_link(),
                on_top=[state.row(row, row.run_status) for row in on_top],
                marks=marks_of(user, place["workspace"]),
            )
        )


@prepared
def _on_top(user_id: UUID, workspace: UUID) -> QuerySet[Any]:
    pinned = Mark.objects.filter(user=user_id, kind=Mark.Kind.PIN).values("conversation")
    ids = pinned.union(ACTIVE_RUNS.values("conversation"))
    return rows_for(user_id).filter(workspace=workspace, archived_at=None, pk__in=ids)
