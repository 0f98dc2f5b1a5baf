"""Ends processes and waits for them, whether or not they are our children."""

import time
from collections.abc import Sequence
from contextlib import suppress

import psutil


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait(processes: Sequence[psutil.Process], *, timeout: float) -> None:
    """Wait without reaping, which `psutil.wait_procs` would do behind the supervisor's back."""
    deadline = time.monotonic() + timeout
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


def kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait(processes, timeout=5)
