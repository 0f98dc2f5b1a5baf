"""Teaches the OpenAPI schema our errors, our typed dictionaries and the event stream."""

from http import HTTPStatus
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from typing_extensions import is_typeddict

from conversations.events import Event
from core.api import ErrorSerializer
from cubeplex.operation_names import operation_id, tag

REF = "#/components/schemas/{model}"
REFUSALS = {"429": "TooManyRequests", "4XX": "Refused", "5XX": "Unavailable"}


class AutoSchema(openapi.AutoSchema):
    def get_operation_id(self) -> str:
        return operation_id(self.method, self.path, is_list=self._is_list_view())

    def get_tags(self) -> list[str]:
        return [tag(self.path)]

    def get_summary(self) -> str:
        return self.get_operation_id().replace("_", " ").capitalize()

    def _get_response_bodies(self, *args: Any, **kwargs: Any) -> Any:
        self.resolve_serializer(ErrorSerializer(), "response")
        shared = {code: {"$ref": f"#/components/responses/{to}"} for code, to in REFUSALS.items()}
        own = super()._get_response_bodies(*args, **kwargs)
        for code, response in own.items():
            if code.isdigit() and not response["description"]:
                response["description"] = HTTPStatus(int(code)).phrase
            if "*/*" in (content := response.get("content", {})):
                # Generators know this type as bytes, and skip a wildcard.
                response["content"] = {"application/octet-stream": content["*/*"], "*/*": {}}
        return own | {code: ref for code, ref in shared.items() if code not in own}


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
    text: dict[str, Any] = {"type": "string"}
    data = {"contentMediaType": "application/json", "contentSchema": _ref("Event")}
    frame = {"type": "object", "properties": {"id": text, "event": text, "data": text | data}}
    stream = {"text/event-stream": {"schema": frame}}
    result["paths"]["/api/v1/conversations/{id}/events/"] = {
        "get": sibling
        | {
            "operationId": "stream_conversation_events",
            "summary": "Stream conversation events",
            "description": (
                "Server-sent events, until you disconnect. The first is the conversation as it "
                "stands. A change's id is its `seq`: send it as `Last-Event-ID` to resume."
            ),
            "parameters": [
                *(each for each in sibling["parameters"] if each["in"] == "path"),
                {"in": "header", "name": "Last-Event-ID", "schema": {"type": "integer"}},
            ],
            "responses": {
                "200": {"description": "The events.", "content": stream},
                **{code: sibling["responses"][code] for code in REFUSALS},
            },
        }
    }
    return result


def describe_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    error = {"content": {"application/json": {"schema": _ref("Error")}}}
    wait = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
    result["components"]["responses"] = {
        "TooManyRequests": {
            "description": "Past a rate limit.",
            "headers": {"Retry-After": wait},
            **error,
        },
        "Refused": {
            "description": "Refused, with the cause. What you may not see is 404.",
            **error,
        },
        "Unavailable": {"description": "The server, or one that it relies on, failed.", **error},
    }
    return result


def _ref(name: str) -> dict[str, Any]:
    return {"$ref": REF.format(model=name)}


def _json_schema(shape: Any) -> dict[str, Any]:
    from pydantic import TypeAdapter  # Web processes need it for nothing else.

    return TypeAdapter(shape).json_schema(ref_template=REF, mode="serialization")
