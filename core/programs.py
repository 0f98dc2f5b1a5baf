"""Finds the programs that we run, fetching them from conda-forge when first needed."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from core import home
from core.errors import RefusalError

POSTGRES_DATA = home.HOME / "postgres"
NEW_POSTGRES_MAJOR = "18"


def program(name: str) -> Path:
    """Return the path of a program, which may take a download."""
    match name:
        case "postgres" | "initdb" | "psql" | "pg_dump" | "pg_restore":
            prefix = environment("postgresql", [f"postgresql {_postgres_major()}.*"])
        case "valkey-server":
            prefix = environment("valkey", ["valkey-server 9.*"])
        case "bwrap":
            # Where AppArmor limits user namespaces, its profile names the system's copy.
            if _system_bwrap_is_recent():
                return Path("/usr/bin/bwrap")
            prefix = environment("bubblewrap", ["bubblewrap >=0.11"])
        case "node" | "npm":
            prefix = environment("node", ["nodejs 24.*"])
        case "llama-server":
            prefix = environment("llama.cpp", ["llama.cpp>=9222"])
        case _:
            raise LookupError(f"No package is known to hold {name}.")
    return prefix / "bin" / name


def environment(name: str, specs: Sequence[str]) -> Path:
    """Return a prefix in the user's cache that holds the conda-forge packages `specs`."""
    digest = hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:8]
    prefix = home.CACHE / "programs" / f"{name}-{digest}"
    # A prefix has its path written into its files, so it cannot be built aside and renamed.
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{prefix}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            _download(name, specs, prefix, lock=lock.fileno())
            complete.touch()
    return prefix


def _download(name: str, specs: Sequence[str], prefix: Path, *, lock: int) -> None:
    # A process of its own gives rattler's memory back. It shares the lock, in case it outlives us.
    script = Path(__file__).with_name("conda.py")
    argv = [sys.executable, "-P", str(script), name, str(prefix), str(home.CACHE), *specs]
    result = subprocess.run(argv, stdout=subprocess.PIPE, text=True, pass_fds=[lock], umask=0o022)
    if result.returncode:
        cause = " ".join(result.stdout.split())[:300] or "it was interrupted"
        message = (
            f"Could not download {name} from conda-forge ({cause}); "
            "check the network and free disk space, then try again."
        )
        raise RefusalError("download_failed", message, status=503)


def _postgres_major() -> str:
    """A data folder can only be opened by the major version that made it."""
    try:
        return (POSTGRES_DATA / "PG_VERSION").read_text().strip()
    except FileNotFoundError:
        return NEW_POSTGRES_MAJOR


def _system_bwrap_is_recent() -> bool:
    try:
        usage = subprocess.run(["/usr/bin/bwrap", "--help"], capture_output=True).stdout
    except OSError:
        return False
    return b"--disable-userns" in usage
