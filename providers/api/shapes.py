"""How this app's calls return a list."""

from typing import Any

from rest_framework.response import Response

from core.formats import Pagination


class WholeList(Pagination):
    page_size = 1000  # Pickers and settings show everything at once.


def whole_list(results: Any) -> Response:
    return Response({"results": results, "next": None})
