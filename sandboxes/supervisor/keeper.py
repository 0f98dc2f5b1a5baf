"""The parent of one command, which stays the ancestor of everything that the command starts."""

import errno
import os
import signal
import sys
from contextlib import suppress

from sandboxes.supervisor import outlet, processes
from sandboxes.supervisor.protocol import HOME

CANNOT_EXECUTE = 126
NICENESS = 10
SIGNALS = signal.valid_signals()
ENVIRONMENT = {
    "HOME": HOME,
    "USER": "agent",
    "SHELL": "/bin/bash",
    "PATH": f"{HOME}/.local/bin:{sys.prefix}/bin:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "NPM_CONFIG_PREFIX": f"{HOME}/.local",
    "EMAIL": "agent@sandbox",  # Git commits as this until it is told better.
    # Nobody is there to page, edit or type a password.
    "TERM": "dumb",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "GIT_EDITOR": "true",
    "GIT_TERMINAL_PROMPT": "0",
    # Otherwise a script that is stopped takes what it has printed with it.
    "PYTHONUNBUFFERED": "1",
    # NumPy would reserve memory for every core, and on a large server pass its limit on import.
    "OPENBLAS_NUM_THREADS": "2",
    **outlet.PROXY,
    **outlet.DIRECT,
    "NODE_USE_ENV_PROXY": "1",
}


def keep(command: str, variables: dict[str, str], output: int, status: int) -> None:
    """Run the command, write its exit code to `status`, and return when it has no process left."""
    processes.adopt_orphans()
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)  # `pkill python` is not meant for us.
    os.nice(NICENESS)
    try:
        shell = os.posix_spawn(
            "/bin/bash",
            ["bash", "-c", "--", command],
            ENVIRONMENT | variables,
            file_actions=[(os.POSIX_SPAWN_DUP2, output, 1), (os.POSIX_SPAWN_DUP2, output, 2)],
            setpgroup=0,
            setsigmask=(),
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these.
        )
    except OSError as error:
        advice = " Write it to a file and run that." if error.errno == errno.E2BIG else ""
        os.write(output, f"The command could not start: {error.strerror}.{advice}".encode())
        os.write(status, bytes([CANNOT_EXECUTE]))
        return
    with suppress(ChildProcessError):
        while True:
            pid, result = os.wait()
            if pid == shell:
                code = os.waitstatus_to_exitcode(result)
                os.write(status, bytes([code if code >= 0 else 128 - code]))
