"""What the OpenAPI schema says of every endpoint."""

from typing import Any

from drf_spectacular import openapi

from core.api import ErrorSerializer


class AutoSchema(openapi.AutoSchema):
    def _get_response_bodies(self, *args: Any, **kwargs: Any) -> Any:
        bodies = super()._get_response_bodies(*args, **kwargs)
        refusal = self._get_response_for_code(ErrorSerializer, "default")  # type: ignore[no-untyped-call]
        return {**bodies, "default": refusal | {"description": "Refused, with the cause."}}
