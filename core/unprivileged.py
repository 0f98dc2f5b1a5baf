"""Lets root run a program as a real unprivileged user, even from under a 0700 home.

A user namespace would only hide root: on the host the program would still be uid 0.
"""

import os
import pwd
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from core.errors import RefusalError
from core.programs import program


class Owner(NamedTuple):
    uid: int
    gid: int


def _nobody() -> Owner:
    account = pwd.getpwnam("nobody")
    return Owner(account.pw_uid, account.pw_gid)


# Who runs PostgreSQL and the sandboxes, or None when we are an ordinary user and do it ourselves.
OWNER = _nobody() if os.geteuid() == 0 else None


def make_folder(path: Path) -> None:
    """Make a private folder that the programs run by `command` can write."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if OWNER:
        os.chown(path, *OWNER, follow_symlinks=False)


def command(
    argv: Sequence[str | Path], *, readable: Sequence[Path] = (), writable: Sequence[Path] = ()
) -> list[str]:
    """Return a command that runs `argv` as OWNER, with the given paths in reach where they are.

    Name the program's own prefix in `readable`, and make the `writable` with `make_folder`.
    From root the result starts a bubblewrap process that waits for the program and passes on
    its descriptors and exit status, but not signals. For anyone else it is `argv` unchanged.
    """
    words = [str(word) for word in argv]
    if OWNER is None:
        return words
    if not (setpriv := shutil.which("setpriv")):
        message = "Install setpriv (from util-linux), or run CubePlex as an ordinary user."
        raise RefusalError("missing_program", message, status=503)
    drop = [setpriv, f"--reuid={OWNER.uid}", f"--regid={OWNER.gid}", "--clear-groups", *words]
    if mounts := _mounts(readable, writable):
        return [str(program("bwrap")), "--dev-bind", "/", "/", *mounts, "--chdir", "/", *drop]
    return drop


def _mounts(readable: Sequence[Path], writable: Sequence[Path]) -> list[str]:
    """Cover each folder that bars the way with an open, empty one, and bind the paths into it."""
    binds = dict.fromkeys(readable, "--ro-bind") | dict.fromkeys(writable, "--bind")
    covers: list[str] = []
    mounts: list[str] = []
    for path, bind in sorted(binds.items()):
        if barrier := next(filter(_is_closed, reversed(path.parents)), None):
            if str(barrier) not in covers:
                covers += ["--perms", "0755", "--tmpfs", str(barrier)]
            # Left to itself, bubblewrap would make the folders on the way 0700.
            mounts += ["--perms", "0755", "--dir", str(path.parent), bind, str(path), str(path)]
    return covers + mounts


def _is_closed(folder: Path) -> bool:
    return not folder.stat().st_mode & stat.S_IXOTH
