"""Moves a file's bytes over the asker's own connection, a frame at a time."""

import errno
import io
import os
import socket
import stat
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandboxes.supervisor import receiving, unpacking
from sandboxes.supervisor.browsing import describe, listing
from sandboxes.supervisor.protocol import (
    FRAME_BYTES,
    FRAME_HEAD,
    STALL_SECONDS,
    Message,
    encode,
    failure,
)
from sandboxes.supervisor.receiving import FileError

REASONS = {
    errno.ENOENT: ("not_found", "does not exist"),
    errno.ENOTDIR: ("not_a_folder", "is not a possible path: a part of it is not a folder"),
    errno.EFBIG: ("too_large", "is larger than a sandbox's file may be"),
    errno.ENAMETOOLONG: ("invalid", "has too long a name"),
}


class Frames(io.RawIOBase):
    """The connection. What is written to it goes out as frames."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(STALL_SECONDS)
        self._connection = connection
        self._incoming = connection.makefile("rb")
        self.sending = False

    def reply(self, message: Message) -> None:
        self._connection.sendall(encode(message))

    def begin(self, value: object) -> None:
        self.reply({"value": value, "frames": True})
        self.sending = True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        piece = data[:FRAME_BYTES]
        self._connection.sendall(FRAME_HEAD.pack(len(piece)) + piece)
        return len(piece)

    def receive(self) -> Iterator[bytes]:
        self.reply({"value": None, "frames": True})
        while size := FRAME_HEAD.unpack(self._exactly(FRAME_HEAD.size))[0]:
            yield self._exactly(size)

    def _exactly(self, size: int) -> bytes:
        if len(data := self._incoming.read(size)) < size:
            raise ConnectionResetError
        return data


def perform(request: Message, connection: socket.socket, _alive: int) -> None:
    frames = Frames(connection)
    try:
        reply = {"value": _perform(request, frames)}
    except (ConnectionError, TimeoutError):
        return
    except FileError as error:
        reply = _refusal(request, *error.args)
    except OSError as error:
        other = ("unusable", f"cannot be used: {error.strerror}")
        reply = _refusal(request, *REASONS.get(error.errno or 0, other))
    with suppress(OSError):
        if not frames.sending:
            frames.reply(reply)
        elif "value" in reply:  # Without the empty frame, the reader knows that some is missing.
            frames.write(b"")


def _refusal(request: Message, code: str, reason: str) -> Message:
    return failure("refused", f"{request.get('path') or 'The file'} {reason}.") | {"code": code}


def _perform(request: Message, frames: Frames) -> object:
    path = request.get("path", "")
    match request["op"]:
        case "info":
            return describe(path, Path(path).stat())
        case "listing":
            return listing(path)
        case "download":
            _send_file(path, slice(request["start"], request["stop"]), frames)
        case "archive":
            _send_folder(path, frames)
        case "upload":
            return receiving.upload(path, frames.receive(), request["taken"], request["version"])
        case "unpack":
            unpacking.unpack(path, frames.receive(), request["mark"])
        case "add_part":
            return receiving.add_part(request["upload"], request["offset"], frames.receive())
        case "join_parts":
            return receiving.join_parts(request["upload"], path, request["size"], request["taken"])
        case "drop_parts":
            receiving.drop_parts(request["upload"])
    return None


def _send_file(path: str, part: slice, frames: Frames) -> None:
    descriptor = os.open(path or ".", os.O_RDONLY | os.O_NONBLOCK)  # A pipe would wait for ever.
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        raise FileError("not_a_file", "is not a file")
    frames.begin(describe(path, status))
    at, stop, _ = part.indices(status.st_size)
    while at < stop:
        if not (data := os.pread(descriptor, min(FRAME_BYTES, stop - at), at)):
            raise FileError("changed", "has become shorter")
        at += frames.write(data)


def _send_folder(path: str, frames: Frames) -> None:
    folder = Path(path).resolve(strict=True)
    if not folder.is_dir():
        raise FileError("not_a_folder", "is not a folder")
    frames.begin(describe(path, folder.stat()))
    buffered = io.BufferedWriter(frames, FRAME_BYTES)
    with tarfile.open(fileobj=buffered, mode="w|") as archive:
        for parent, folders, files in os.walk(folder):
            folders.sort()
            for child in (Path(parent, name) for name in [*folders, *sorted(files)]):
                with suppress(FileNotFoundError):  # It has just been removed.
                    archive.add(child, child.relative_to(folder), recursive=False)
                # These grow with every file. Without the second, hard links are whole files.
                archive.members.clear()  # type: ignore[attr-defined]
                archive.inodes.clear()  # type: ignore[attr-defined]
    buffered.flush()
