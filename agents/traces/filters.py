"""Filters the list of runs."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from conversations.models import Run
from conversations.statuses import ACTIVE, RunStatus
from core.admin_lists import Choices
from core.text import storable
from workspaces import admin_filters


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [("active", "Not ended"), *RunStatus.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Run]) -> QuerySet[Run]:
        status = storable(self.value() or "")
        if status in ("active", *ACTIVE):
            queryset = queryset.filter(ended_at=None)  # These have a small index of their own.
        return queryset if status in ("", "active") else queryset.filter(status=status)


class WorkspaceFilter(admin_filters.WorkspaceFilter):
    field = "conversation__workspace"


class PersonFilter(admin_filters.PersonFilter):
    field = "starter"
