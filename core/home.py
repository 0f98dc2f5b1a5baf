"""Where one installation keeps its state, and how its services are reached."""

import hashlib
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from core.errors import RefusalError


def _socket_folder(home: Path) -> Path:
    # A socket's path holds about 104 bytes, of which we leave half for names inside the folder.
    # It also goes into URLs and PostgreSQL's options, where punctuation has a meaning.
    if re.fullmatch(r"[\w./-]{1,48}", str(home), re.ASCII):
        return home / "run"
    return Path("/tmp") / f"cubeplex-{hashlib.sha256(os.fsencode(home)).hexdigest()[:16]}"


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise SystemExit(f"Set CUBEPLEX_PORT to a number from 1 to 65535, not {text!r}.")
    return int(text)


def _domain(text: str) -> str:
    if text and not re.fullmatch(r"([a-z0-9-]+\.)+[a-z][a-z0-9-]*", text):
        raise SystemExit(f"Set CUBEPLEX_PREVIEW_DOMAIN to a name like example.net, not {text!r}.")
    return text


_chosen = os.environ.get("CUBEPLEX_HOME") or platformdirs.user_data_path("cubeplex")
HOME = Path(_chosen).expanduser().resolve()
CACHE = platformdirs.user_cache_path("cubeplex").resolve()
LOGS = HOME / "logs"
SOCKETS = _socket_folder(HOME)

HOST = os.environ.get("CUBEPLEX_HOST") or "127.0.0.1"
PORT = _port(os.environ.get("CUBEPLEX_PORT") or "8000")
EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
LOCAL_HOST = EVERY_INTERFACE.get(HOST, HOST)
# The address that people use, when it is not the one that Daphne listens on.
PUBLIC_URL = os.environ.get("CUBEPLEX_URL", "").rstrip("/")
URL_HOST = f"[{LOCAL_HOST}]" if ":" in LOCAL_HOST else LOCAL_HOST
URL = PUBLIC_URL or f"http://{URL_HOST}:{PORT}"
PREVIEW_DOMAIN = _domain(os.environ.get("CUBEPLEX_PREVIEW_DOMAIN", "").lower().removeprefix("*."))

PRIVATE_POSTGRES = not os.environ.get("DATABASE_URL")
PRIVATE_VALKEY = not os.environ.get("REDIS_URL")
DATABASE_URL = (
    os.environ.get("DATABASE_URL")
    or f"postgresql://cubeplex@/postgres?host={SOCKETS}/postgres&port=5432"
)
REDIS_URL = os.environ.get("REDIS_URL") or f"unix://{SOCKETS / 'valkey.sock'}"


def create() -> None:
    """Make the home and its socket folder, closed to other users: sockets ask no password."""
    for folder in (HOME, SOCKETS, LOGS):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in (HOME, SOCKETS):
        if folder.lstat().st_uid != os.geteuid():
            advice = "Run CubePlex as that user, or set CUBEPLEX_HOME to a folder of your own."
            raise RefusalError("foreign_home", f"{folder} belongs to another user. {advice}")
        folder.chmod(0o700)


def installation() -> str:
    """Return a short name for this installation, the same on every machine that serves it."""
    return hashlib.sha256(secret("django").encode()).hexdigest()[:8]


def secret(name: str) -> str:
    """Return the named secret, generating it into the home on first use."""
    path = HOME / "secrets" / name
    if not path.exists():
        HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole and never replaces: of processes that race, the first wins.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()
