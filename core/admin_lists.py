"""Pages and filters Django admin's lists without counting or scanning their tables."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from core.text import storable

Choices = Iterable[tuple[Any, str]]


def capped_count(rows: QuerySet[Any], most: int) -> int:
    return rows.order_by().values("pk")[:most].count()


class CappedPaginator(Paginator[Any]):
    most = 10_000

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return capped_count(self.object_list, self.most)


class MenuFilter(admin.SimpleListFilter):
    """A filter with too many choices for a list of links. Past `most`, it takes a pasted id."""

    template = "admin/menu_filter.html"
    most = 500
    field: str

    def options(self) -> QuerySet[Any, tuple[Any, str]]:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return self.options()[: self.most + 1]

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        try:
            value = (self.value() or "").strip()
            return queryset.filter(**{self.field: storable(value)}) if value else queryset
        except ValidationError as error:
            raise IncorrectLookupParameters(error) from error

    def choices(self, changelist: Any) -> Iterator[Any]:
        chosen = self.value() or ""
        options = {str(value): label for value, label in [("", "All"), *self.lookup_choices]}
        options.setdefault(chosen, chosen)  # Such as a model that has been removed.
        kept = {k: v for k, v in changelist.params.items() if k != self.parameter_name}
        typed = len(self.lookup_choices) > self.most
        yield {"options": options, "chosen": chosen, "kept": kept, "typed": typed}
