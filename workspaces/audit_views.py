"""REST for reading the audit log."""

from datetime import UTC, datetime
from typing import Any

from django.urls import path
from django_filters import rest_framework as filters
from rest_framework import generics, serializers

from core.errors import RefusalError
from workspaces.access import IsSiteAdmin
from workspaces.models import AuditAction, AuditRecord


class AuditRecordSerializer(serializers.ModelSerializer[AuditRecord]):
    details = serializers.DictField()

    class Meta:
        model = AuditRecord
        fields = [
            "id",
            "created_at",
            "action",
            "actor_id",
            "actor",
            "workspace_id",
            "target_kind",
            "target_id",
            "details",
        ]
        read_only_fields = fields


class MomentFilter(filters.IsoDateTimeFilter):  # type: ignore[misc]
    def filter(self, records: Any, moment: datetime | None) -> Any:
        """PostgreSQL refuses an offset of 16 hours or more, which ISO 8601 allows."""
        try:
            return super().filter(records, moment and moment.astimezone(UTC))
        except OverflowError:
            raise RefusalError("invalid", "Give a time in the years 1 to 9999.") from None


class AuditFilter(filters.FilterSet):  # type: ignore[misc]
    action = filters.ChoiceFilter(choices=AuditAction.choices)
    actor = filters.UUIDFilter("actor_id")
    workspace = filters.UUIDFilter("workspace_id")
    target = filters.CharFilter("target_id", label="The id of what it was done to.")
    since = MomentFilter("created_at", "gte")
    until = MomentFilter("created_at", "lt")


class AuditView(generics.ListAPIView[AuditRecord]):
    """The audit log, newest first. It is for site admins."""

    queryset = AuditRecord.objects.order_by("-created_at")
    serializer_class = AuditRecordSerializer
    filterset_class = AuditFilter
    permission_classes = [IsSiteAdmin]


urlpatterns = [path("site/audit/", AuditView.as_view())]
