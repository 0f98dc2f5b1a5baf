"""Takes a snapshot of the folder: a Git tree of all its files that are not ignored."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from sandboxes.recorder import git
from sandboxes.recorder.git import File
from sandboxes.supervisor.protocol import WORKSPACE, RefusedError

MAX_FILE_BYTES = 32 << 20
MANY_FILES = 200  # So many go into one pack, which is several times faster than a file for each.


class Snapshots:
    def __init__(self) -> None:
        self._tree = ""  # That of the index, if it is known.

    def take(self) -> str:
        with suppress(RefusedError):  # A file may have changed as Git read it.
            return self._take()
        return self._take()

    def _take(self) -> str:
        (git.REPOSITORY / "index.lock").unlink(missing_ok=True)  # Left by a Git that was killed.
        paths = _candidates()
        if paths:
            self._tree = ""
            _update(paths)
        self._tree = self._tree or git.run("write-tree").decode().strip()
        return self._tree


def stand_in(status: os.stat_result) -> bytes:
    """Return what is kept in place of a file that is too large or cannot be read."""
    return f"\0unkept {status.st_size} {status.st_mtime_ns}".encode()


def is_stand_in(file: File) -> bool:
    return (git.REPOSITORY / "unkept" / file.blob).exists()


def _candidates() -> list[str]:
    """Return the paths that are new or may have changed."""
    entered: set[str] = set()
    while True:
        known = git.start("diff-files", "--name-only", "-z")
        new = git.split(git.run("ls-files", "--others", "--exclude-standard", "-z"))
        paths = git.split(git.output(known)) + new
        # Git stops at a nested repository unless the index has an entry in it. The next round
        # finds that this entry has no file, and so removes it.
        nested = {path for path in new if path.endswith("/")} - entered
        if not nested:
            return [path for path in paths if not path.endswith("/")]
        entered |= nested
        git.place({f"{folder}.cubeplex-entry": File(git.PLAIN, git.EMPTY) for folder in nested})


def _update(paths: list[str]) -> None:
    entries = {path: _without_reading(path) for path in paths}
    if known := {path: file for path, file in entries.items() if file}:
        git.place(known)
    if unread := [path for path, file in entries.items() if file is None]:
        packed = ["-c", "core.bigFileThreshold=1"] if len(unread) > MANY_FILES else []
        update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]
        git.run(*packed, *update, given=git.join(unread))


def _without_reading(path: str) -> File | None:
    """Return the path's entry, or None if Git is to read the file for it."""
    file = Path(WORKSPACE, path)
    try:
        status = file.lstat()
    except OSError:
        return git.ABSENT
    if file.parent.resolve() != file.parent:  # A link has taken the place of its folder.
        return git.ABSENT
    if not stat.S_ISREG(status.st_mode):
        return None if stat.S_ISLNK(status.st_mode) else git.ABSENT
    if status.st_size <= MAX_FILE_BYTES and os.access(file, os.R_OK):
        return None
    blob = git.store(stand_in(status))
    (git.REPOSITORY / "unkept" / blob).touch()
    return File(git.PLAIN, blob)
