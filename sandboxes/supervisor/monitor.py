"""Runs a command until a line of its output matches.

This is a process of its own, so a pattern that takes for ever cannot hold up the supervisor.
"""

import os
import re
import select
import signal
from contextlib import suppress

from sandboxes.supervisor import keeper

MATCHED = b"matched"  # In place of an exit code, which is one byte.
READ_BYTES = 1024 * 1024
LONGEST_LINE = 16 * 1024


def keep_until(
    pattern: str, command: str, variables: dict[str, str], output: int, status: int
) -> None:
    """Pass the command's output on, and write to `status` at a match or at its end."""
    signal.pthread_sigmask(signal.SIG_BLOCK, keeper.SIGNALS)
    (printed, prints), (ended, ends) = os.pipe(), os.pipe()
    if os.fork() == 0:
        return keeper.keep(command, variables, prints, ends)
    os.close(ends)
    os.set_blocking(printed, False)
    wanted, line = re.compile(pattern, re.MULTILINE), b""
    while True:
        ready, _, _ = select.select([printed, ended], [], [])
        data = b""
        with suppress(BlockingIOError):
            data = os.read(printed, READ_BYTES)
            os.write(output, data)
        text = line + data
        if data and wanted.search(text.decode(errors="replace").replace("\r\n", "\n")):
            os.write(status, MATCHED)
            return None
        if ended in ready:
            os.write(status, os.read(ended, 1))
            return None
        line = text.rpartition(b"\n")[2][-LONGEST_LINE:]
