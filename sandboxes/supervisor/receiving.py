"""Stores uploads, which appear whole or not at all. Parts wait outside the workspace."""

import fcntl
import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import cast

from sandboxes.supervisor.browsing import describe
from sandboxes.supervisor.drafts import draft_of
from sandboxes.supervisor.editing import taking_turns
from sandboxes.supervisor.protocol import FRAME_BYTES, HOME, FileInfo, IfTaken

PARTS = Path(HOME, ".cache/uploads")
ABANDONED_SECONDS = 6 * 3600
MAX_NAME_BYTES = 255


class FileError(Exception):
    """A code, and the rest of a sentence that starts with the file's path."""


def upload(path: str, chunks: Iterable[bytes], taken: IfTaken, version: str | None) -> FileInfo:
    target = Path(os.path.realpath(path) if taken == "replace" else path)  # A link stays a link.
    _check(target, taken, version)
    with draft_of(target) as draft:
        with draft.open("wb") as file:
            file.writelines(chunks)
        with taking_turns():
            _check(target, taken, version)
            if taken == "rename":
                target = next(name for name in _names(target) if not os.path.lexists(name))
                path = str(target)
            elif target.exists():
                draft.chmod(target.stat().st_mode)
            info = describe(path, draft.stat())
            draft.replace(target)
    return info


def add_part(id: str, offset: int, chunks: Iterable[bytes]) -> int:
    """Write at `offset`, so that a part sent twice does no harm. Return the bytes held."""
    PARTS.mkdir(parents=True, exist_ok=True)
    if offset == 0:
        _drop_abandoned()
    with os.fdopen(os.open(PARTS / id, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        if offset > (held := file.seek(0, os.SEEK_END)):
            raise FileError("gap", f"has only {held} bytes so far. Send the next part from there")
        file.seek(offset)
        file.writelines(chunks)
        return file.seek(0, os.SEEK_END)


def join_parts(id: str, path: str, size: int, taken: IfTaken) -> FileInfo:
    """Make the file. Asking again gives the same answer, and no second file."""
    PARTS.mkdir(parents=True, exist_ok=True)
    parts = PARTS / id
    with parts.with_suffix(".done").open("a+") as receipt:
        fcntl.flock(receipt, fcntl.LOCK_EX)
        receipt.seek(0)
        if earlier := receipt.read():
            return cast(FileInfo, json.loads(earlier))
        parts.touch()
        if (held := parts.stat().st_size) != size:
            raise FileError("gap", f"should have {size} bytes, but {held} arrived")
        with parts.open("rb") as file:
            info = upload(path, iter(partial(file.read, FRAME_BYTES), b""), taken, None)
        json.dump(info, receipt)
    parts.unlink()
    return info


def drop_parts(id: str) -> None:
    (PARTS / id).unlink(missing_ok=True)


def _check(target: Path, taken: IfTaken, version: str | None) -> None:
    if version and not (target.exists() and describe("", target.stat())["version"] == version):
        raise FileError("changed", "has changed since it was opened")
    if taken == "rename" or not os.path.lexists(target):
        return
    if taken == "refuse":
        raise FileError("exists", "already exists")
    if not target.is_file():
        raise FileError("not_a_file", "is not a file")
    if not os.access(target, os.W_OK):
        raise FileError("read_only", "is marked read-only")


def _names(target: Path) -> Iterator[Path]:
    """Yield `a.txt`, `a (2).txt`, `a (3).txt` and so on."""
    yield target
    suffix = ".tar" * target.stem.endswith(".tar") + target.suffix
    stem = os.fsencode(target.name.removesuffix(suffix))
    for number in count(2):
        end = f" ({number}){suffix}"
        start = stem[: max(MAX_NAME_BYTES - len(os.fsencode(end)), 0)].decode(errors="ignore")
        yield target.with_name(start + end)


def _drop_abandoned() -> None:
    for path in PARTS.iterdir():
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                path.unlink()
