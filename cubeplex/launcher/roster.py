"""Records the processes that `up` starts, so that the next `up` can end those of a killed one."""

import os
import signal
from contextlib import suppress

import psutil

from core import home
from cubeplex.launcher import processes

FOLDER = home.HOME / "pids"


def record(name: str, pid: int) -> None:
    FOLDER.mkdir(exist_ok=True)
    with suppress(psutil.NoSuchProcess):
        (FOLDER / name).write_text(f"{pid} {psutil.Process(pid).create_time()}")


def end_survivors() -> None:
    survivors = []
    for path in FOLDER.glob("*"):
        with suppress(ValueError, OSError, psutil.Error):
            pid, started = path.read_text().split()
            process = psutil.Process(int(pid))
            # Pids are reused. The start time is derived from the clock, which may have drifted.
            if abs(process.create_time() - float(started)) < 2:
                survivors.append(process)
                # Sandboxes have groups of their own, and carry on under the next sandbox host.
                os.killpg(process.pid, signal.SIGKILL)
    processes.wait(survivors, timeout=5)
    for path in FOLDER.glob("*"):
        path.unlink()
