"""Filters and pages the list of runs without counting or scanning them for choices."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from conversations.models import Run
from conversations.statuses import ACTIVE, RunStatus
from core.text import storable
from providers.models import Model
from workspaces.models import User, Workspace

Choices = Iterable[tuple[Any, str]]


class CappedPaginator(Paginator[Run]):
    most = 10_000

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return self.object_list.order_by().values("pk")[: self.most].count()


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [("active", "Not ended"), *RunStatus.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Run]) -> QuerySet[Run]:
        status = storable(self.value() or "")
        if status in ("active", *ACTIVE):
            queryset = queryset.filter(ended_at=None)  # These have a small index of their own.
        return queryset if status in ("", "active") else queryset.filter(status=status)


class MenuFilter(admin.SimpleListFilter):
    """A filter with too many choices for a list of links."""

    template = "admin/conversations/run/menu_filter.html"
    field: str

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Run]) -> QuerySet[Run]:
        try:
            value = self.value()
            return queryset.filter(**{self.field: storable(value)}) if value else queryset
        except ValidationError as error:
            raise IncorrectLookupParameters(error) from error

    def choices(self, changelist: Any) -> Iterator[Any]:
        chosen = self.value() or ""
        options = {str(value): label for value, label in [("", "All"), *self.lookup_choices]}
        options.setdefault(chosen, chosen)  # Such as a model that has been removed.
        kept = {k: v for k, v in changelist.params.items() if k != self.parameter_name}
        yield {"options": options, "chosen": chosen, "kept": kept}


class ModelFilter(MenuFilter):
    title = parameter_name = field = "model"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return Model.objects.order_by("name").values_list("name", "name")


class WorkspaceFilter(MenuFilter):
    title = parameter_name = "workspace"
    field = "conversation__workspace"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return Workspace.objects.order_by("name").values_list("pk", "name")


class PersonFilter(MenuFilter):
    title = parameter_name = "person"
    field = "starter"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return User.objects.order_by("email").values_list("pk", "email")
