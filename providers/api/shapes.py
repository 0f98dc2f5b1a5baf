"""How this app's calls read a body and return a list."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.formats import Pagination


class WholeList(Pagination):
    page_size = 1000  # Pickers and settings show everything at once.


def whole_list(results: Any) -> Response:
    return Response({"results": results, "next": None})


def validated(shape: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    serializer = shape(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
