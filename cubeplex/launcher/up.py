"""Runs a whole installation in the foreground, and leaves nothing behind when it ends."""

import ctypes
import fcntl
import resource
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import psutil

from core import daemons, home
from core.errors import RefusalError
from cubeplex.launcher import address, plan, postgres, processes, roster, services, terminal
from cubeplex.launcher.supervision import Supervision
from sandboxes import toolbox

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
OPEN_FILES = 65536
PR_SET_CHILD_SUBREAPER = 36


def up() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), _own_home():
        roster.end_survivors()
        postgres.clear_remains()
        try:
            _run()
        finally:
            _leave_nothing()


def _run() -> None:
    address.require_free()
    _raise_open_files_limit()
    _adopt_orphans()
    stores = services.stores()
    try:
        toolbox.prepare()
    except RefusalError as refusal:
        terminal.say(f"Starting without the sandbox. {refusal.message}")
    supervision = Supervision()
    supervision.follow(plan.steps(supervision, stores))


def _leave_nothing() -> None:
    from sandboxes import sandboxd  # Imported late, to stay out of the resident launcher.

    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    with ExitStack() as steps:  # Last to first, and each even if another fails.
        steps.callback(lambda: processes.kill(psutil.Process().children(recursive=True)))
        steps.callback(postgres.stop)
        steps.callback(sandboxd.stop_all)


@contextmanager
def _own_home() -> Iterator[None]:
    """Hold the home's lock, which the kernel releases however we end."""
    try:
        home.create()
        lock = daemons.LAUNCHER_LOCK.open("w")
    except OSError as error:
        message = f"Cannot write to {home.HOME} ({error.strerror}); set CUBEPLEX_HOME elsewhere."
        raise RefusalError("bad_home", message) from error
    with lock:
        for _ in range(5):  # `launcher_is_running` holds it for an instant, too.
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(0.05)
        else:
            advice = "stop it first, or set CUBEPLEX_HOME to another folder"
            message = f"CubePlex is already running in {home.HOME}; {advice}."
            raise RefusalError("already_running", message)
        yield


def _raise_open_files_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    with suppress(ValueError):  # macOS caps it below the hard limit that it reports.
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _adopt_orphans() -> None:
    """Keep whatever a dead service leaves among our descendants, where we can find it."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
