"""Starts, finds and ends sandboxes. All that is known of one is on disk, so any host can."""

import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

import psutil

from core import home, unprivileged
from sandboxes import programs
from sandboxes.supervisor import protocol

ROOT = home.HOME / "sandboxes"
END_SECONDS = 5
STARTED_AS = "started-as.json"


class Instance:
    """One sandbox's folder. Only `workspace` and `home` in it can be written from inside."""

    def __init__(self, key: str, linked: str = "", workspace_id: str = "") -> None:
        self.key = str(UUID(key))
        self.folder = ROOT / self.key
        self.workspace = Path(linked) if linked else self.folder / "workspace"
        self.is_linked, self.workspace_id = bool(linked), workspace_id
        self._arguments = [key, linked, workspace_id]
        self.logs = self.folder / "logs"
        self._info = self.folder / "pid.json"
        self._stderr = self.folder / "stderr"

    def connect(self) -> socket.socket | None:
        """Return a connection to the supervisor, or None if the sandbox is not running."""
        connection = socket.socket(socket.AF_UNIX)
        connection.setblocking(False)
        try:
            with self._address() as address:
                connection.connect(address)
        except OSError as error:
            connection.close()
            if isinstance(error, FileNotFoundError | ConnectionRefusedError):
                return None
            raise
        return connection

    def start(self, toolbox: Path, *, idle_seconds: float) -> subprocess.Popen[bytes]:
        """Start the sandbox. It can be connected to at once, as its socket is bound here."""
        writable = {protocol.WORKSPACE: self.workspace, protocol.HOME: self.folder / "home"}
        self.make_folders(self.folder / "workspace", self.folder / "home")  # Never a linked one.
        (self.folder / STARTED_AS).write_text(json.dumps(self._arguments))
        with (
            socket.socket(socket.AF_UNIX) as listener,
            self._info.open("w") as info,
            self._stderr.open("w") as stderr,
        ):
            with self._address() as address:
                Path(address).unlink(missing_ok=True)
                listener.bind(address)
            listener.listen(socket.SOMAXCONN)
            return programs.start(
                "supervisor",
                *(listener.fileno(), idle_seconds, self.key),
                toolbox=toolbox,
                # Bubblewrap records the pid itself, so it is known even if we die this instant.
                options=["--info-fd", str(info.fileno())],
                readable={protocol.LOGS: self.logs},
                writable=writable,
                descriptors=[listener.fileno(), info.fileno()],
                stderr=stderr.fileno(),
            )

    def end(self) -> None:
        """Kill pid 1, which takes every other process with it, and wait until they have gone."""
        deadline = time.monotonic() + END_SECONDS
        # A sandbox that is starting has a socket a moment before it has a pid.
        while time.monotonic() < deadline and (connection := self.connect()):
            connection.close()
            if supervisor := self.supervisor():
                with suppress(psutil.Error):
                    supervisor.kill()
                    supervisor.wait(END_SECONDS)
                return
            time.sleep(0.002)

    def supervisor(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(json.loads(self._info.read_text())["child-pid"])
            if process.cmdline()[-1:] == [self.key]:  # The pid may have been used again.
                return process
        return None

    def record(self, id: str, suffix: str) -> Path:
        """Return where a command's output (`log`) or result (`json`) is kept."""
        if not re.fullmatch("[0-9a-f]+", id):
            raise ValueError(f"{id!r} cannot name a log.")
        return self.logs / f"{id}.{suffix}"

    def open_log(self, id: str, suffix: str = "log") -> int:
        log = os.open(self.record(id, suffix), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.fchmod(log, 0o644)
        return log

    def last_words(self) -> str:
        """Return the last line that bubblewrap or the supervisor wrote as it failed."""
        with suppress(OSError):
            return self._stderr.read_text(errors="replace").strip().rpartition("\n")[2][:300]
        return ""

    def make_folders(self, *writable: Path) -> None:
        ROOT.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.logs.mkdir(parents=True, exist_ok=True)
        self.logs.chmod(0o755)
        for folder in writable:
            unprivileged.make_folder(folder)

    @contextmanager
    def _address(self) -> Iterator[str]:
        """Name the socket through a descriptor, as its own path may be too long for one."""
        folder = os.open(self.folder, os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{folder}/socket"
        finally:
            os.close(folder)


def started() -> Iterator[Instance]:
    """Yield every sandbox as it was last started. Most will have paused since."""
    for path in ROOT.glob(f"*/{STARTED_AS}"):
        with suppress(OSError, ValueError):
            yield Instance(*json.loads(path.read_text()))


def stop_all() -> None:
    """End every sandbox of this home. Stop the host first, or it may start one again."""
    for path in ROOT.glob("*/socket"):
        Instance(path.parent.name).end()
