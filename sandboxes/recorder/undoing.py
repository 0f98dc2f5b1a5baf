"""Takes back a turn's changes: all of them, or none. It follows no link on the way to a file."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePosixPath

from sandboxes.recorder import git
from sandboxes.recorder.git import ABSENT, Changes, File
from sandboxes.recorder.shapes import Obstacles
from sandboxes.recorder.snapshots import MAX_FILE_BYTES, is_stand_in, stand_in
from sandboxes.supervisor.protocol import WORKSPACE

DRAFT = ".cubeplex-undo"
FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def undo(trees: list[str], tangled: list[str]) -> Obstacles:
    """A file that is already as it was is left alone, so an Undo that was cut can be repeated."""
    turn = git.changes(*trees)
    found = {path: _present(path) for path in turn}
    left = {path: sides for path, sides in turn.items() if found[path] != sides[0]}
    changed = [path for path, (_, after) in left.items() if found[path] != after or path in tangled]
    unkept = [path for path, (before, _) in left.items() if is_stand_in(before)]
    unwritable = [] if changed or unkept else _restore(left)
    return {"changed": changed, "unkept": unkept, "unwritable": unwritable}


def _restore(changes: Changes) -> list[str]:
    """If a file cannot be written, put the others back and return its path."""
    # Removals clear the way, so they go first; but those that cannot be put back go last.
    order = sorted(changes, key=lambda p: (is_stand_in(changes[p][1]), changes[p][0] != ABSENT))
    for count, path in enumerate(order):
        try:
            _put(path, changes[path][0])
        except OSError:
            for done in reversed(order[:count]):
                if not is_stand_in(changes[done][1]):
                    _put(done, changes[done][1])
            return [path]
    return []


def _present(path: str) -> File:
    try:
        with _folder_of(path) as (folder, name):
            status = os.lstat(name, dir_fd=folder)
            if stat.S_ISLNK(status.st_mode):
                return File(git.LINK, _blob(os.fsencode(os.readlink(name, dir_fd=folder))))
            if not stat.S_ISREG(status.st_mode):
                return ABSENT
            if status.st_size > MAX_FILE_BYTES or not os.access(name, os.R_OK, dir_fd=folder):
                return File(git.PLAIN, _blob(stand_in(status)))
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with os.fdopen(os.open(name, flags, dir_fd=folder), "rb") as file:
                mode = git.EXECUTABLE if status.st_mode & stat.S_IXUSR else git.PLAIN
                return File(mode, _blob(file.read(MAX_FILE_BYTES)))
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT


def _blob(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


def _put(path: str, file: File) -> None:
    if file == ABSENT:
        return _remove(path)
    content = git.content(file)
    with _folder_of(path, make=True) as (folder, name):
        try:
            _write_draft(folder, name, file.mode, content)
            with suppress(FileNotFoundError, NotADirectoryError):
                os.rmdir(name, dir_fd=folder)
            os.rename(DRAFT, name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(DRAFT, dir_fd=folder)


def _write_draft(folder: int, name: str, mode: str, content: bytes) -> None:
    with suppress(FileNotFoundError):
        os.unlink(DRAFT, dir_fd=folder)
    if mode == git.LINK:
        return os.symlink(content, DRAFT, dir_fd=folder)
    rights = 0o644
    with suppress(FileNotFoundError):
        if stat.S_ISREG(present := os.lstat(name, dir_fd=folder).st_mode):
            rights = present & 0o666  # A private file stays private.
    if mode == git.EXECUTABLE:
        rights |= (rights & 0o444) >> 2  # For whoever may read it.
    with os.fdopen(
        os.open(DRAFT, os.O_WRONLY | os.O_CREAT | os.O_EXCL, dir_fd=folder), "wb"
    ) as draft:
        draft.write(content)
        os.fchmod(draft.fileno(), rights)


def _remove(path: str) -> None:
    """Remove a file, and the folders that this leaves empty."""
    with _folder_of(path) as (folder, name):
        os.unlink(name, dir_fd=folder)
    with suppress(OSError):
        for parent in PurePosixPath(path).parents[:-1]:
            with _folder_of(str(parent)) as (folder, name):
                os.rmdir(name, dir_fd=folder)


@contextmanager
def _folder_of(path: str, *, make: bool = False) -> Iterator[tuple[int, str]]:
    *parents, name = path.split("/")
    with ExitStack() as stack:
        stack.callback(os.close, folder := os.open(WORKSPACE, FOLDER))
        for parent in parents:
            if make:
                with suppress(FileExistsError):
                    os.mkdir(parent, dir_fd=folder)
            stack.callback(os.close, folder := os.open(parent, FOLDER, dir_fd=folder))
        yield folder, name
