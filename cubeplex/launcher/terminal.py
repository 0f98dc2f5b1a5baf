"""What the person who ran `up` sees."""

import re
import time
from collections import defaultdict
from contextlib import suppress

from cubeplex.launcher.services import Service

QUIET_SECONDS = 30
LONGEST_LINE = 65536

_last_said: dict[str, float] = {}
_unfinished: defaultdict[str, bytes] = defaultdict(bytes)


def say(line: str, *, repeat: bool = True) -> None:
    """Print a line. Without `repeat`, not if it was printed a moment ago."""
    if not repeat:
        if time.monotonic() < _last_said.get(line, -QUIET_SECONDS) + QUIET_SECONDS:
            return
        _last_said[line] = time.monotonic()
    with suppress(OSError):  # A terminal that has closed must not get in the way of stopping.
        print(line, flush=True)


def show(service: Service, output: bytes) -> None:
    """Print those lines of a service's output that call for attention."""
    *lines, rest = (_unfinished[service.name] + output).split(b"\n")
    _unfinished[service.name] = rest[:LONGEST_LINE]
    for line in (line.decode(errors="replace") for line in lines):
        if re.search(service.shown, line):
            say(line if service.runs_once else f"{service.name} | {line}")
