"""Where one installation keeps its state, and how its services are reached."""

import hashlib
import os
import secrets
from pathlib import Path
from urllib.parse import quote

import platformdirs

HOME = Path(os.environ.get("CUBEPLEX_HOME") or platformdirs.user_data_path("cubeplex")).absolute()
CACHE = platformdirs.user_cache_path("cubeplex")
SOCKETS = HOME / "run"

HOST = os.environ.get("CUBEPLEX_HOST") or "127.0.0.1"
PORT = int(os.environ.get("CUBEPLEX_PORT") or 8000)
DATABASE_URL = (
    os.environ.get("DATABASE_URL")
    or f"postgresql://cubeplex@{quote(str(SOCKETS / 'postgres'), safe='')}/postgres"
)
REDIS_URL = os.environ.get("REDIS_URL") or f"unix://{SOCKETS / 'valkey.sock'}"


def installation() -> str:
    """Return a short name for this installation, the same on every machine that serves it."""
    return hashlib.sha256(secret("django").encode()).hexdigest()[:8]


def secret(name: str) -> str:
    """Return the named secret, generating it into the home on first use."""
    path = HOME / "secrets" / name
    if not path.exists():
        HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.write_text(secrets.token_urlsafe(48))
    return path.read_text()
