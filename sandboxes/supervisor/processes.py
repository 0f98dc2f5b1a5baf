"""Starts the supervisor's children, and kills whatever a dead child leaves behind."""

import ctypes
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from sandboxes.supervisor.protocol import WORKSPACE

PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36
SWEEP_SECONDS = 0.5
# A limit on address space would break Node and Chromium, which reserve far more than they use.
LIMITS = {
    resource.RLIMIT_DATA: 2 * 1024**3,
    resource.RLIMIT_FSIZE: 1024**3,
    resource.RLIMIT_NPROC: 512,
    resource.RLIMIT_CORE: 0,
}

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_children: set[int] = set()


def become_init() -> None:
    """Put this process beyond the reach of commands, which run as the same user."""
    _turn(PR_SET_DUMPABLE, 0)  # No ptrace, and no /proc/1/fd or /proc/1/mem.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Pid 1 gets only the signals that it handles.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel reaps; pipes say who has ended.


def adopt_orphans() -> None:
    _turn(PR_SET_CHILD_SUBREAPER, 1)


class Child:
    """A fork that calls `work` with the writing ends of `pipes`, and has only those and `keep`."""

    def __init__(self, work: Callable[..., None], *, pipes: int, keep: int = -1) -> None:
        self.pipes, writers = zip(*(os.pipe() for _ in range(pipes)), strict=True)
        try:
            if (pid := os.fork()) == 0:
                _run_child(work, writers, keep)
        except OSError:
            _close(self.pipes)
            raise
        finally:
            _close(writers)
        self._pid: int | None = pid
        _children.add(pid)

    def kill(self) -> None:
        """Kill the child and all its descendants."""
        if self._pid:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
        self.release()

    def release(self) -> None:
        """Note that the child has ended. Its descendants have fallen to pid 1, and are killed."""
        if self._pid:
            _children.discard(self._pid)
            self._pid = None
            _sweep()


def _run_child(work: Callable[..., None], pipes: tuple[int, ...], keep: int) -> NoReturn:
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for descriptor in {int(entry.name) for entry in Path("/proc/self/fd").iterdir()}:
            if descriptor > 2 and descriptor not in (*pipes, keep):
                with suppress(OSError):
                    os.close(descriptor)
        # Only children are limited, so that the supervisor still works once a limit is reached.
        for kind, limit in LIMITS.items():
            with suppress(ValueError):  # The machine's own limit is lower.
                resource.setrlimit(kind, (limit, limit))
        if not os.access(WORKSPACE, os.X_OK):
            Path(WORKSPACE).chmod(0o700)  # No command could ever undo this otherwise.
        os.chdir(WORKSPACE)
        work(*pipes)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)


def _sweep() -> None:
    deadline = time.monotonic() + SWEEP_SECONDS
    while (targets := _strays()) and time.monotonic() < deadline:
        for target in targets:
            with suppress(ProcessLookupError):
                os.kill(target, signal.SIGKILL)
        os.sched_yield()


def _strays() -> set[int]:
    """Return `kill` targets for every process that descends from no living child of ours."""
    offspring: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for folder in Path("/proc").iterdir():
        if folder.name.isdigit():
            with suppress(OSError, ValueError):
                _, parent, group = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:3]
                offspring[int(parent)].append((int(folder.name), int(group)))
    strays = [(pid, group) for pid, group in offspring[1] if pid not in _children]
    for pid, _group in strays:
        strays += offspring.pop(pid, [])
    # A signal to a whole group cannot be outrun by forking. Group 1 is the supervisor's own.
    return {-group if group > 1 else pid for pid, group in strays}


def _close(descriptors: tuple[int, ...]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _turn(option: int, value: int) -> None:
    if _prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), "prctl failed")
