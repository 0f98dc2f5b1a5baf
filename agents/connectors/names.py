"""Gives each tool a name that every provider accepts, and that no other tool's name affects."""

import hashlib
import re
import unicodedata

JOINT = "__"
LONGEST, LONGEST_SLUG = 64, 24


def slug_of(name: str) -> str:
    """It has no underscore, so a tool's name splits in only one way."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[A-Za-z0-9]+", plain)) or f"connector-{_mark(name)}"
    return (slug if slug[0].isalpha() else f"mcp-{slug}")[:LONGEST_SLUG].rstrip("-")


def alias(slug: str, tool: str) -> str:
    whole = f"{slug}{JOINT}{tool}"
    valid = re.sub(r"[^A-Za-z0-9_-]", "_", whole)
    if valid == whole and len(whole) <= LONGEST:
        return whole
    mark = _mark(tool)
    return f"{valid[: LONGEST - len(mark) - 1]}_{mark}"


def _mark(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
