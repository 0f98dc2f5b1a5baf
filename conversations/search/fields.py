"""The column that holds a block's tokens."""

from typing import Any

from django.contrib.postgres.search import SearchVectorField


class TokensField(SearchVectorField):
    """A `tsvector` stored without compression, which would cost more than matching it."""

    def db_parameters(self, connection: Any) -> Any:
        parameters: Any = super().db_parameters(connection)
        if connection.pg_version >= 160000:
            parameters["type"] += " STORAGE EXTERNAL"
        return parameters
