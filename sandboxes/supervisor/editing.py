"""Writes and edits files, whole or not at all, leaving every other byte as it was."""

import errno
import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from sandboxes.supervisor.diffs import unified
from sandboxes.supervisor.drafts import draft_of
from sandboxes.supervisor.protocol import WORKSPACE, Changed, RefusedError
from sandboxes.supervisor.reading import dump, load, require_regular

# A model is shown lines without their endings, so its "\n" stands for either kind.
NEWLINE = r"(?:\r\n|(?<!\r)\n)"
MAX_PLACES = 10
MAX_QUOTED = 2000


def write(path: str, content: str) -> Changed:
    with taking_turns():
        if existed := Path(path).exists():
            require_regular(path)
        _replace(path, content.encode(errors="replace"))
    lines = _length(content)
    return Changed(path=path, verb="Replaced" if existed else "Created", line=1, lines=lines)


def edit(path: str, old: str, new: str) -> Changed:
    with taking_turns():
        text, encoding = load(path)
        edited, line = _edited(path, text, old, new)
        _replace(path, dump(edited, encoding))
    return Changed(path=path, verb="Edited", line=line, lines=_length(new))


def preview(path: str, old: str | None, new: str) -> str:
    if old is None and not Path(path).exists():
        return unified(path, None, new)
    text, _ = load(path)
    return unified(path, text, new if old is None else _edited(path, text, old, new)[0])


def _edited(path: str, text: str, old: str, new: str) -> tuple[str, int]:
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    if not old and text:
        raise RefusedError("`old` is empty. Quote the text to replace, or use write.")
    if old == new:
        raise RefusedError("`old` and `new` are the same, so nothing would change.")
    # A lookahead finds matches that overlap too.
    pattern = NEWLINE.join(map(re.escape, old.split("\n")))
    matches = list(islice(re.finditer(f"(?=({pattern}))", text), MAX_PLACES + 1))
    if not matches:
        raise RefusedError(f"`old` was not found in {path}. {_advice(text, old, new)}")
    lines = [_line_at(text, match.start()) for match in matches]
    if len(matches) > 1:
        places = ", ".join(map(str, lines[:MAX_PLACES])) + " and more" * (len(lines) > MAX_PLACES)
        raise RefusedError(
            f"`old` matches more than one place in {path} (lines {places}), so nothing changed. "
            "Add nearby lines to make it unique, or use sed in bash to change them all."
        )
    start, end = matches[0].span(1)
    return text[:start] + new.replace("\n", _ending_at(text, start)) + text[end:], lines[0]


def _advice(text: str, old: str, new: str) -> str:
    if old.strip() and (near := re.search(r"\s+".join(map(re.escape, old.split())), text)):
        start = text.rfind("\n", 0, near.start()) + 1
        quoted = text[max(start, near.start() - MAX_QUOTED // 2) : near.end()][:MAX_QUOTED]
        line = _line_at(text, start)
        return f"Line {line} differs only in whitespace. Copy it exactly:\n{quoted}"
    if re.match(r" *\d+\t", old):
        return "Leave out the line numbers and tabs that read puts before each line."
    if r"\x" in old and re.search("[\udc80-\udcff]", text):
        return r"Bytes shown as \xNN cannot be quoted: edit beside them, or use a program in bash."
    if new.strip() and new in text:
        return f"`new` is at line {_line_at(text, text.index(new))}: is the edit already made?"
    return "Read the file again and copy the text exactly."


def _line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def _ending_at(text: str, index: int) -> str:
    """Return the ending of the line that holds `index`, or for a last line of the one before."""
    newline = text.find("\n", index)
    if newline < 0:
        newline = text.rfind("\n")
    return "\r\n" if newline > 0 and text[newline - 1] == "\r" else "\n"


def _length(text: str) -> int:
    return text.count("\n") + (text[-1:] not in ("", "\n"))


@contextmanager
def taking_turns() -> Iterator[None]:
    """Without this, one of two edits made at once to the same file would be lost."""
    folder = os.open(WORKSPACE, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _replace(path: str, data: bytes) -> None:
    target = Path(os.path.realpath(path))  # A link stays a link.
    with draft_of(target) as draft:
        draft.write_bytes(data)
        if target.exists():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "it is marked read-only")
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
