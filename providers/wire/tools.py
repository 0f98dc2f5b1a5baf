"""Describes tools in the form that every provider accepts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import orjson
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from providers.exchange import ToolSpec

MOST_TOOLS = 128
KEPT_LISTS = 64

_BRANCHES = ("allOf", "anyOf", "oneOf")
_REFUSED_AT_ROOT = (*_BRANCHES, "enum", "not")


def definitions(tools: Sequence[ToolSpec]) -> list[ToolDefinition]:
    """Return the tools in their given order. Of two with one name, the first counts."""
    by_name: dict[str, ToolSpec] = {}
    for tool in tools:
        by_name.setdefault(tool.name, tool)
    return [
        ToolDefinition(
            name=tool.name,
            description=tool.description,
            parameters_json_schema=_plain_object(tool.parameters),
            strict=False,
        )
        for tool in by_name.values()
    ]


def adapt_once(model: Model) -> Model:
    """Have the library adapt a list of tools to this model once, and not for every request."""
    adapt = model.customize_request_parameters

    @lru_cache(KEPT_LISTS)
    def adapted(tools: bytes) -> list[ToolDefinition]:
        given = definitions([ToolSpec(*tool) for tool in orjson.loads(tools)])
        return adapt(ModelRequestParameters(function_tools=given)).function_tools

    def recalled(parameters: ModelRequestParameters) -> ModelRequestParameters:
        tools = [
            (t.name, t.description, t.parameters_json_schema) for t in parameters.function_tools
        ]
        return replace(parameters, function_tools=adapted(orjson.dumps(tools)))

    model.customize_request_parameters = recalled  # type: ignore[assignment,method-assign]
    return model


def _plain_object(schema: dict[str, Any]) -> dict[str, Any]:
    """Fold a root's branches into one object that allows the fields of them all."""
    properties = dict(schema.get("properties", {}))
    for keyword in _BRANCHES:
        for branch in schema.get(keyword, ()):
            properties = branch.get("properties", {}) | properties
    root = {key: value for key, value in schema.items() if key not in _REFUSED_AT_ROOT}
    return root | {"type": "object", "properties": properties}
