"""Describes files and folders to people."""

import os
import stat
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sandboxes.supervisor import drafts
from sandboxes.supervisor.protocol import FileInfo, Listing

MAX_LISTED = 2000
MAX_SCANNED = 100_000


def describe(path: str, status: os.stat_result) -> FileInfo:
    regular = stat.S_ISREG(status.st_mode)
    return FileInfo(
        path=path,
        kind="file" if regular else "folder" if stat.S_ISDIR(status.st_mode) else "other",
        size=status.st_size if regular else 0,
        modified=status.st_mtime,
        version=f"{status.st_ino:x}-{status.st_mtime_ns:x}-{status.st_size:x}",
    )


def listing(path: str) -> Listing:
    """Return the start of a folder: folders first, then by name. Links are followed."""
    with os.scandir(path or ".") as scan:
        found = [
            (not _is_folder(child), child.name.casefold(), child.name)
            for child in islice(scan, MAX_SCANNED)
            if not drafts.NAME.fullmatch(child.name)
        ]
    files = []
    for *_, name in sorted(found)[:MAX_LISTED]:
        child = Path(path, name)
        with suppress(FileNotFoundError):  # It has just been removed.
            files.append(describe(str(child), _status(child)))
    return Listing(files=files, more=len(found) > MAX_LISTED)


def _is_folder(child: os.DirEntry[str]) -> bool:
    try:
        return child.is_dir()
    except OSError:
        return False


def _status(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except OSError:  # A link that leads nowhere.
        return path.lstat()
