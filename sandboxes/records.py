"""The host reads and trims what commands left behind, without waking their sandbox.

These files are outside every folder that a sandbox can write, so the host may open them.
"""

import base64
import os
from contextlib import suppress

from sandboxes import limits
from sandboxes.instances import Instance
from sandboxes.supervisor.protocol import Message, decode, failure

MAX_READ_BYTES = 1024 * 1024
SHORT_LOG_BYTES = 64 * 1024
REMOVED = b"[This log was removed to make room for newer ones.]\n"


def saved_result(instance: Instance, request: Message) -> Message:
    try:
        return decode(instance.record(request["id"], "json").read_bytes())
    except (FileNotFoundError, ConnectionError):  # It never began, or never ended.
        return {"value": None}


def read_log(instance: Instance, request: Message) -> Message:
    """Answer with the log's size and a part of it. A negative offset counts from its end."""
    try:
        log = instance.record(request["id"], "log").open("rb")
    except FileNotFoundError:
        return failure("refused", "There is no such log.")
    with log:
        size, offset = os.fstat(log.fileno()).st_size, request["offset"]
        start = max(size + offset, 0) if offset < 0 else min(offset, size)
        data = os.pread(log.fileno(), min(size - start, MAX_READ_BYTES), start)
    return {"value": [size, base64.b64encode(data).decode()]}


def trim_logs(instance: Instance) -> None:
    """Empty the oldest long logs once they are over their limit. A command cannot delete them."""
    with suppress(OSError):
        logs = [(log.stat(), log) for log in instance.logs.glob("*.log")]
        room, newest = limits.LOGS, True
        for status, log in sorted(logs, key=lambda pair: -pair[0].st_mtime_ns):
            if status.st_size > SHORT_LOG_BYTES:
                room -= status.st_size
                if room < 0 and not newest:
                    log.write_bytes(REMOVED)  # The supervisor counts on the file being there.
                newest = False


OPERATIONS = {"saved_result": saved_result, "read_log": read_log}
