"""What all three protocols share: refusing a request, and the frames of a stream."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tests.scripted.steps import Json


class Frame(NamedTuple):
    event: Json
    is_output: bool = False  # It carries some of the answer, so delays and gates count it.


@dataclass
class RefusalError(Exception):
    message: str
    status: int = 400
    details: Json = field(default_factory=dict)  # More keys for the error object.
    invalid: bool = False  # The client broke a rule, which no test should let pass.


def require(condition: object, message: str) -> None:
    if not condition:
        raise RefusalError(message, invalid=True)


def require_name(name: str, longest: int = 64) -> None:
    require(re.fullmatch(rf"[\w-]{{1,{longest}}}", name, re.ASCII), f"Invalid name {name!r}.")


def require_tools(tools: list[tuple[str, Json]]) -> None:
    require(len(tools) <= 128, "There are more than 128 tools.")
    require(len(dict(tools)) == len(tools), "Tool names must be unique.")
    for name, schema in tools:
        require_name(name)
        require(schema.get("type") == "object", f"The schema of {name} is not an object.")
        branches = schema.keys() & {"anyOf", "oneOf", "allOf", "enum", "not"}
        require(not branches, f"The schema of {name} has {branches} at its root.")


def require_object(arguments: str) -> None:
    require(isinstance(json.loads(arguments), dict), "Arguments must be a JSON object.")


def content_blocks(content: str | list[Json] | None) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(content: str | list[Json] | None) -> str:
    return "\n".join(block["text"] for block in content_blocks(content) if "text" in block)


def sign(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]


def characters(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return sum(map(characters, value))
    return len(value) if isinstance(value, str) else 0


def openai_error(refusal: RefusalError) -> Json:
    kind = "server_error" if refusal.status >= 500 else "invalid_request_error"
    code = {401: "invalid_api_key", 429: "rate_limit_exceeded"}.get(refusal.status)
    return {"error": {"message": refusal.message, "type": kind, "code": code} | refusal.details}


def openai_quota() -> RefusalError:
    details = {"type": "insufficient_quota", "code": "insufficient_quota"}
    return RefusalError("You exceeded your current quota.", 429, details)
