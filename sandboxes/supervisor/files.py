"""Carries out one file operation, and puts what goes wrong in words that a model can act on."""

import errno
import os

from sandboxes.supervisor import editing, reading, searching
from sandboxes.supervisor.protocol import WORKSPACE, Message, RefusedError, encode, failure

REASONS = {
    errno.ENOENT: f"does not exist. Paths are relative to {WORKSPACE}; glob finds files by name",
    errno.EROFS: f"is read-only. Keep your files under {WORKSPACE}",
    errno.ENOTDIR: "is not a possible path: a part of it is a file, not a folder",
}


def perform(request: Message, pipe: int) -> None:
    try:
        reply = {"value": _perform(request)}
    except RefusedError as refusal:
        reply = failure("refused", str(refusal))
    except OSError as error:
        reason = REASONS.get(error.errno or 0, f"cannot be used: {error.strerror}")
        reply = failure("refused", f"{request['path']} {reason}.")
    with os.fdopen(pipe, "wb", closefd=False) as stream:
        stream.write(encode(reply))


def _perform(request: Message) -> object:
    path = request["path"]
    match request["op"]:
        case "read":
            return reading.read(path, request["offset"], request["limit"], request["room"])
        case "search":
            return searching.search(path, request["glob"], request["pattern"], request["room"])
        case "write":
            return editing.write(path, request["new"])
        case "edit":
            return editing.edit(path, request["old"], request["new"])
        case "preview":
            return editing.preview(path, request["old"], request["new"])
    raise RefusedError("This sandbox is older than the server. Restart it.")
