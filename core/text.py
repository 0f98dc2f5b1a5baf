"""Makes any string fit for PostgreSQL, JSON and a provider."""

import re
from typing import Any

GAP = "\n[…]\n"


def storable(text: str) -> str:
    """Replace each NUL and lone surrogate with a visible sign of the same UTF-16 length."""
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.replace("\0", "\N{SYMBOL FOR NULL}")


def storable_json(value: Any) -> Any:
    """Apply `storable` to every string in a decoded JSON value."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [storable_json(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable_json(item) for key, item in value.items()}
    return value


def utf16_length(text: str) -> int:
    """Return the length as a browser counts it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def inert(text: str, *tags: str) -> str:
    """Keep the text from opening or closing these tags, which a model is told to trust."""
    return re.sub(rf"<(?=\s*/?\s*(?:{'|'.join(tags)}))", "&lt;", text, flags=re.IGNORECASE)


def shortened(text: str, limit: int) -> str:
    """Return the text, or its start and end if it is longer than the limit."""
    if len(text) <= limit:
        return text
    half = (limit - len(GAP)) // 2
    return text[:half] + GAP + text[-half:] if half > 0 else text[:limit]


def part(text: str, offset: int, room: int, *, again: str = "call again") -> str:
    """Return `room` characters from `offset`, and tell a model how to get the rest."""
    if offset and offset >= len(text):
        return f"[It has only {len(text):,} characters.]"
    end = offset + max(room, 1)
    more = f"\n[Cut, of {len(text):,} characters: {again} with offset={end}.]"
    return text[offset:end] + (more if end < len(text) else "")
