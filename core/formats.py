"""How the REST API reads and writes JSON, and pages through lists."""

from typing import IO, Any

import orjson
from django.core.exceptions import ValidationError
from rest_framework import exceptions, pagination, parsers, renderers

from core.text import storable_json


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS)


class JSONRenderer(renderers.JSONRenderer):
    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return b"" if data is None else to_json(data)


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        try:
            return storable_json(super().parse(stream, *args, **kwargs))
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


class Pagination(pagination.CursorPagination):
    """Pages in the order that the view gave its queryset."""

    page_size = 50

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().paginate_queryset(*args, **kwargs)
        except ValidationError:  # It decodes, but not to a value of the field that is sorted on.
            raise exceptions.NotFound from None

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(queryset.query.order_by)
