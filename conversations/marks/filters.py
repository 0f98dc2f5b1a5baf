"""Narrows a list of conversations by the marks of whoever asks for it."""

from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters

from conversations.marks.models import Mark

KINDS = {"pinned": [Mark.Kind.PIN], "unread": [Mark.Kind.UNREAD, Mark.Kind.UNSEEN]}


class MarkFilter(filters.BooleanFilter):  # type: ignore[misc]
    """It is declared as `pinned` or as `unread`."""

    def filter(self, queryset: QuerySet[Any], on: bool | None) -> QuerySet[Any]:
        if on is None:
            return queryset
        marks = Mark.objects.filter(user=self.parent.request.user, kind__in=KINDS[self.field_name])
        return (queryset.filter if on else queryset.exclude)(pk__in=marks.values("conversation"))
