"""Teaches the OpenAPI schema our errors, our typed dictionaries and the event stream."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from typing_extensions import is_typeddict

from conversations.events import Event
from core.api import ErrorSerializer

REF = "#/components/schemas/{model}"


class AutoSchema(openapi.AutoSchema):
    def _get_response_bodies(self, *args: Any, **kwargs: Any) -> Any:
        bodies = super()._get_response_bodies(*args, **kwargs)
        refusal = self._get_response_for_code(ErrorSerializer, "default")  # type: ignore[no-untyped-call]
        return {**bodies, "default": refusal | {"description": "Refused, with the cause."}}


class TypedDictExtension(OpenApiSerializerExtension):
    """Describes answers that are built as plain dictionaries, which is several times faster."""

    @classmethod
    def _matches(cls, instance: Any) -> bool:
        return is_typeddict(instance)

    def get_name(self, auto_schema: Any, direction: Any) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: Any, direction: Any) -> str:
        return self.get_name(auto_schema, direction)  # It may also be known as a part of another.

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        schema = _json_schema(self.target)
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)
            auto_schema.registry.register_on_missing(component)
        return schema


def describe_events(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Add the event stream, which is served ahead of Django and so has no view."""
    event = _json_schema(Event)
    result["components"]["schemas"] |= event.pop("$defs") | {"Event": event}
    sibling = result["paths"]["/api/v1/conversations/{id}/"]["get"]
    stream = {"text/event-stream": {"schema": {"$ref": REF.format(model="Event")}}}
    result["paths"]["/api/v1/conversations/{id}/events/"] = {
        "get": sibling
        | {
            "operationId": "conversations_events",
            "description": "Server-sent events. A change's id is its `seq`.",
            "parameters": [
                *(each for each in sibling["parameters"] if each["in"] == "path"),
                {"in": "header", "name": "Last-Event-ID", "schema": {"type": "integer"}},
            ],
            "responses": {
                "200": {"description": "The events.", "content": stream},
                "default": sibling["responses"]["default"],
            },
        }
    }
    return result


def _json_schema(shape: Any) -> dict[str, Any]:
    from pydantic import TypeAdapter  # Web processes need it for nothing else.

    return TypeAdapter(shape).json_schema(ref_template=REF, mode="serialization")
