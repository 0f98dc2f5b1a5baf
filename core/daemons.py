"""Lets the product add a program for `up` to keep running, now and at every later start.

Each is a file in the home, which `up` rereads several times a second.
"""

import fcntl
import json
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from core import home
from core.errors import RefusalError

FOLDER = home.HOME / "daemons"
LAUNCHER_LOCK = home.HOME / "up.lock"
RESERVED = {"beat", "daphne", "migrate", "postgres", "sandboxd", "valkey", "welcome", "worker"}


class Daemon(TypedDict):
    argv: list[str]
    env: dict[str, str]


def keep_running(
    name: str, argv: Sequence[str | Path], env: Mapping[str, str] | None = None
) -> None:
    """Have `up` run this program, in place of any other of that name. Does not wait for it."""
    path = _path(name)
    if not launcher_is_running():
        message = "This needs the launcher. Start CubePlex with `bin/start`, then try again."
        raise RefusalError("no_launcher", message, status=503)
    FOLDER.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=FOLDER, suffix=".draft", delete=False) as draft:
        json.dump(Daemon(argv=[str(word) for word in argv], env=dict(env or {})), draft)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def dismiss(name: str) -> None:
    """Stop the program for good. Does not wait for it."""
    _path(name).unlink(missing_ok=True)


def log_tail(name: str, lines: int = 20) -> str:
    """Return the last lines that a supervised program printed."""
    try:
        with (home.LOGS / f"{name}.log").open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 16384))
            return "\n".join(log.read().decode(errors="replace").splitlines()[-lines:])
    except FileNotFoundError:
        return ""


def wanted() -> dict[str, Daemon]:
    found = {}
    for path in FOLDER.glob("*.json"):
        try:
            found[path.stem] = json.loads(path.read_bytes())
        except FileNotFoundError:
            continue  # Dismissed since the listing.
    return found


def launcher_is_running() -> bool:
    try:
        with LAUNCHER_LOCK.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        return False
    return False


def _path(name: str) -> Path:
    if name in RESERVED or not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError(f"{name!r} cannot name a daemon.")
    return FOLDER / f"{name}.json"
