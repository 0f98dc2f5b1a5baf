"""Shows a change to a file as a unified diff."""

import difflib
import io

MAX_CHARACTERS = 200_000
NO_NEWLINE = "\n\\ No newline at end of file\n"


def unified(path: str, before: str | None, after: str) -> str:
    """Return the diff; `before` is None for a new file."""
    source = "/dev/null" if before is None else path
    lines = difflib.unified_diff(_lines(before or ""), _lines(after), source, path)
    diff = "".join(line if line.endswith("\n") else line + NO_NEWLINE for line in lines)
    if len(diff) <= MAX_CHARACTERS:
        return diff
    shown = diff[:MAX_CHARACTERS]
    return f"{shown}\n\\ {len(diff) - len(shown):,} more characters are not shown\n"


def _lines(text: str) -> list[str]:
    # `str.splitlines` would also split at form feeds and Unicode separators.
    return io.StringIO(text, newline="\n").readlines()
