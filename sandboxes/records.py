"""The host reads what commands left behind, without waking their sandbox.

These files are outside every folder that a sandbox can write, so the host may open them.
"""

import base64
import os

from sandboxes.instances import Instance
from sandboxes.supervisor.protocol import Message, decode, failure

MAX_READ_BYTES = 1024 * 1024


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


OPERATIONS = {"saved_result": saved_result, "read_log": read_log}
