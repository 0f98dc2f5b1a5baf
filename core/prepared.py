"""Compiles a hot queryset once. Building its SQL costs several times more than running it."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

Arguments = TypeVarTuple("Arguments")
Row = TypeVar("Row")


@dataclass(frozen=True)
class _Slot:
    position: int


def prepared(
    build: Callable[[*Arguments], QuerySet[Any, Row]],
) -> Callable[[*Arguments], list[Row]]:
    """Turn a function that builds a queryset into one that returns its rows.

    `build` is called once, with placeholders, so it may only compare fields with its arguments.
    """

    @cache
    def compiled(count: int) -> tuple[Any, Any, str, list[Any]]:
        slots: Any = [RawSQL("%s", [_Slot(position)]) for position in range(count)]
        queryset = build(*slots)
        compiler = queryset.query.get_compiler(queryset.db)
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, list(parameters)

    @wraps(build)
    def rows(*arguments: *Arguments) -> list[Row]:
        template, compiler, sql, parameters = compiled(len(arguments))
        values = [arguments[p.position] if isinstance(p, _Slot) else p for p in parameters]
        # Django turns the result into objects as usual, from copies that skip the compiling.
        query, compiler = copy(template.query), copy(compiler)
        compiler.connection = connections[template.db]
        compiler.as_sql = lambda: (sql, values)
        query.get_compiler = lambda *_, **__: compiler
        queryset: Any = QuerySet(template.model, query)
        queryset._iterable_class, queryset._fields = template._iterable_class, template._fields
        return list(queryset)

    return rows
