"""Rewrites a tool's schema in the plain part of JSON Schema that every provider reads.

One schema that a provider refuses would fail every turn in the workspace. What is dropped here
only loosens a schema, and the tool's server still checks its arguments.
"""

import re
from typing import Any

MAX_DEPTH, MAX_NODES, MAX_CHOICES = 8, 400, 200
TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
PROPERTY = re.compile(r"[A-Za-z0-9_.-]{1,64}")

Schema = dict[str, Any]


class UnfitError(Exception):
    """The schema cannot be offered as it is, so its tool is reached through search."""


def plain(root: Schema) -> Schema:
    return _Rewriting(root).of(root, ()) | {"type": "object"}


class _Rewriting:
    def __init__(self, root: Schema) -> None:
        self._root, self._nodes = root, 0

    def of(self, given: Any, trail: tuple[str, ...]) -> Schema:
        """`trail` has a step for each level above, which is its reference if it had one."""
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise UnfitError
        if not isinstance(given, dict) or len(trail) > MAX_DEPTH:
            return {}
        inner = (*trail, "")
        schema = _facts(given)
        if isinstance(ref := given.get("$ref"), str) and ref not in trail:
            schema = self.of(self._find(ref), (*trail, ref)) | schema
        for part in _list(given.get("allOf")):
            schema = _merged(self.of(part, inner), schema)
        if branches := _list(given.get("anyOf")) or _list(given.get("oneOf")):
            schema["anyOf"] = [self.of(branch, inner) for branch in branches]
        if isinstance(properties := given.get("properties"), dict):
            if not all(map(PROPERTY.fullmatch, properties)):
                raise UnfitError
            own = {name: self.of(each, inner) for name, each in properties.items()}
            schema = _merged(schema, {"properties": own})
        known = [
            name for name in schema.get("properties", ()) if name in _list(given.get("required"))
        ]
        schema = _merged(schema, {"required": known})
        if isinstance(more := given.get("additionalProperties"), dict):
            schema["additionalProperties"] = self.of(more, inner)
        if "array" in (given.get("type"), *_list(given.get("type"))):
            schema["items"] = self.of(given.get("items"), inner)
        return schema

    def _find(self, ref: str) -> Any:
        found: Any = self._root if ref.startswith("#") else None
        for step in ref.split("/")[1:]:
            name = step.replace("~1", "/").replace("~0", "~")
            found = found.get(name) if isinstance(found, dict) else None
        return found


def _facts(given: Schema) -> Schema:
    schema: Schema = {}
    if types := [kind for kind in TYPES if kind in (given.get("type"), *_list(given.get("type")))]:
        schema["type"] = types if len(types) > 1 else types[0]
    if isinstance(given.get("description"), str):
        schema["description"] = given["description"]
    choices = [given["const"]] if "const" in given else _list(given.get("enum"))
    if 0 < len(choices) <= MAX_CHOICES and all(map(_is_simple, choices)):
        schema["enum"] = choices
    for bound in ("minimum", "maximum"):
        if type(given.get(bound)) in (int, float) and _is_simple(given[bound]):
            schema[bound] = given[bound]
    if "default" in given and _is_simple(given["default"]):
        schema["default"] = given["default"]
    return schema


def _merged(first: Schema, second: Schema) -> Schema:
    both = first | second
    if "properties" in both:
        both["properties"] = first.get("properties", {}) | second.get("properties", {})
    both["required"] = [*dict.fromkeys(first.get("required", []) + second.get("required", []))]
    return {key: value for key, value in both.items() if key != "required" or value}


def _is_simple(value: Any) -> bool:
    if isinstance(value, int | float):
        return abs(value) <= 2**53  # Larger numbers, and NaN, are not JSON to everyone.
    return value is None or isinstance(value, str)


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
