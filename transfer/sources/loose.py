"""Reads other products' fields, any of which may be missing or null."""

from datetime import UTC, datetime
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError, WrapValidator, model_validator


class Loose(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return {} if data is None else data


def _time(value: Any, parse: Any) -> datetime | None:
    """Take seconds, milliseconds or ISO 8601. A bad time is not worth a conversation."""
    try:
        at: datetime | None = parse(value or None)
    except ValidationError:
        return None
    return at and at.replace(tzinfo=at.tzinfo or UTC)


When = Annotated[datetime | None, WrapValidator(_time)]


def as_text(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    return orjson.dumps(value, default=float).decode()


def as_arguments(text: str, name: str) -> str:
    """Return a JSON object, which is all that providers take as a call's arguments."""
    try:
        if isinstance(orjson.loads(text or "{}"), dict):
            return text or "{}"
    except orjson.JSONDecodeError:
        pass
    return as_text({name: text})
