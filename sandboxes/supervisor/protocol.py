"""What the client, the host and the supervisor say to each other.

A connection carries one request and its reply, each a line of JSON. A request has an `op`.
A reply is `{"value": ...}` or `{"error": KIND, "message": ...}`.

After a reply with `"frames": true`, bytes follow in one direction, each piece led by its length.
An empty frame ends them, and an upload then gets a second reply. After a tunnel's reply, bare
bytes go both ways until either side closes.
"""

import json
import struct
from typing import Any, Literal, TypedDict

WORKSPACE = "/workspace"
HOME = "/home/agent"
BROWSER_PROFILE = ".browser"  # In HOME.
LOGS = "/logs"
MAX_MESSAGE_BYTES = 32 * 1024 * 1024
FRAME_BYTES = 256 * 1024
FRAME_HEAD = struct.Struct("!I")
STALL_SECONDS = 300
TRANSFERS = (
    *("info", "listing", "download", "archive"),
    *("upload", "unpack", "add_part", "join_parts", "drop_parts"),
)
TUNNELS = ("tunnel", "ports")  # These never wake a sandbox, as its servers ended with it.
STDIO = "stdio"  # Like a tunnel, but to a command. Its last line is this, a code and its stderr:
EXIT_MARK = b"\0exited "

IfTaken = Literal["replace", "refuse", "rename"]
Message = dict[str, Any]
Ending = Literal["exited", "timed_out", "stopped", "killed", "matched"]


class Finished(TypedDict):
    """How a command ended, and as much of its output as was asked for."""

    ending: Ending
    code: int | None  # As a shell reports it; None unless the command exited.
    head: str
    omitted: int  # Bytes between `head` and `tail`.
    tail: str
    log: str  # Where commands can read the output.


class Changed(TypedDict):
    """What a write or an edit did."""

    path: str
    verb: Literal["Created", "Replaced", "Edited"]
    line: int  # Where the new text starts.
    lines: int  # How long it is.


class Page(TypedDict):
    """Consecutive lines of a text file."""

    lines: list[str]  # Each starts with its number.
    total: int | None  # None when the file is too large to count.
    cut: bool  # Some line was too long to show whole.
    undecodable: bool


class Found(TypedDict):
    lines: list[str]
    more: bool


class FileInfo(TypedDict):
    path: str
    kind: Literal["file", "folder", "other"]
    size: int
    modified: float
    version: str  # Changes when the file does.


class Listing(TypedDict):
    files: list[FileInfo]
    more: bool


class Port(TypedDict):
    """A TCP port that something in the sandbox listens on."""

    port: int
    program: str


class RefusedError(Exception):
    """An operation could not be done as asked. The message tells the model what to do instead."""


def encode(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"


def decode(line: bytes) -> Message:
    if not line.endswith(b"\n"):
        raise ConnectionResetError("The connection ended before the message did.")
    message: Message = json.loads(line)
    return message


def failure(kind: Literal["refused", "restarted", "unavailable"], message: str = "") -> Message:
    return {"error": kind, "message": message}
