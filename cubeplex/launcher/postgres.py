"""The private PostgreSQL server, on a unix socket."""

import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from core import home, unprivileged
from core.errors import RefusalError
from core.programs import POSTGRES_DATA, program
from cubeplex.launcher import processes

SOCKET_FOLDER = home.SOCKETS / "postgres"
PID_FILE = POSTGRES_DATA / "postmaster.pid"
SETTINGS = {
    "listen_addresses": "",
    "unix_socket_directories": str(SOCKET_FOLDER),
    "fsync": "on",
    "synchronous_commit": "on",
    "shared_buffers": "64MB",
    "max_connections": "100",
    "max_logical_replication_workers": "0",
    "timezone": "UTC",
    "log_checkpoints": "off",
    # Statements hold people's messages, which do not belong in a log.
    "log_min_error_statement": "panic",
}


def prepare() -> None:
    """Make the data folder, unless there is one."""
    unprivileged.make_folder(SOCKET_FOLDER)
    if POSTGRES_DATA.exists():
        return
    draft = POSTGRES_DATA.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    unprivileged.make_folder(draft)
    options = ["--username=cubeplex", "--auth=trust", "--encoding=UTF8", "--locale=C"]
    # The built-in locale knows Unicode's cases, and no system upgrade changes its order.
    options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    result = subprocess.run(_command("initdb", draft, options), capture_output=True, text=True)
    if result.returncode:
        cause = " ".join(result.stderr.split())
        advice = "run CubePlex as an ordinary user, or set DATABASE_URL"
        if not unprivileged.OWNER:
            advice = "choose another CUBEPLEX_HOME, or set DATABASE_URL"
        raise RefusalError("initdb_failed", f"Could not set up PostgreSQL ({cause}); {advice}.")
    draft.rename(POSTGRES_DATA)


def command(**overrides: str) -> list[str]:
    settings = SETTINGS | overrides
    if int((POSTGRES_DATA / "PG_VERSION").read_text()) >= 18:
        settings["io_method"] = "sync"  # The default keeps three more processes.
    options = [f"--{name}={value}" for name, value in settings.items()]
    return _command("postgres", POSTGRES_DATA, options)


def is_ready() -> bool:
    try:
        return PID_FILE.read_text().split()[-1:] == ["ready"]
    except FileNotFoundError:
        return False


def stop() -> None:
    """Shut down cleanly, so that the next start has no log to replay."""
    running = _running()
    for process in running:
        with suppress(psutil.NoSuchProcess):
            if process.ppid() not in {other.pid for other in running}:
                process.send_signal(signal.SIGINT)
    processes.wait(running, timeout=20)
    clear_remains()


def clear_remains() -> None:
    """Kill what is left of a server. A busy backend outlives its postmaster and bars the next."""
    processes.kill(_running())
    # The pid in these may be a zombie's, or by now someone else's.
    PID_FILE.unlink(missing_ok=True)
    (SOCKET_FOLDER / ".s.PGSQL.5432.lock").unlink(missing_ok=True)


def _running() -> list[psutil.Process]:
    """Find the server's processes by their working folder: each leads a session of its own."""
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.name() == "postgres" and POSTGRES_DATA.samefile(process.cwd()):
                found.append(process)
    return found


def _command(name: str, data: Path, options: list[str]) -> list[str]:
    path = program(name)
    argv = unprivileged.command(
        [path, "-D", data, *options], readable=[path.parents[1]], writable=[data, SOCKET_FOLDER]
    )
    # An empty environment keeps provider keys and PG* variables away from the server.
    return ["env", "-i", *argv]
