"""Joins the asker's connection to a server inside the sandbox, and finds those servers."""

import os
import socket
import struct
import threading
from contextlib import suppress
from pathlib import Path

from sandboxes.supervisor import outlet
from sandboxes.supervisor.protocol import (
    FRAME_BYTES,
    STALL_SECONDS,
    Message,
    Port,
    encode,
    failure,
)

CONNECT_SECONDS = 10
LISTENING = "0A"
MAX_PORTS = 50


def perform(request: Message, asker: socket.socket, _alive: int) -> None:
    """Return once either side has closed. This is a child, whose exit closes the other."""
    with suppress(OSError):
        if request["op"] == "ports":
            return asker.sendall(encode({"value": _ports()}))
        if (server := _connect(request["to"])) is None:
            refusal = failure("refused", f"Nothing in the sandbox listens on {request['to']}.")
            return asker.sendall(encode(refusal | {"code": "not_listening"}))
        asker.sendall(encode({"value": None, "frames": True}))
        for end in (asker, server):
            end.settimeout(None)  # Silence may last; only a peer that never reads is dropped.
            end.setsockopt(
                socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", STALL_SECONDS, 0)
            )
        threading.Thread(target=_copy_up, args=(asker, server), daemon=True).start()
        while data := server.recv(FRAME_BYTES):
            asker.sendall(data)
            if isinstance(request["to"], int):  # Or a body may wait 40 ms behind its headers.
                server.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def _copy_up(asker: socket.socket, server: socket.socket) -> None:
    with suppress(OSError):
        while data := asker.recv(FRAME_BYTES):
            try:
                server.sendall(data)
            except ConnectionError:
                return  # It stopped reading, but its answer may still be on the way.
    with suppress(OSError):
        server.shutdown(socket.SHUT_RDWR)


def _connect(to: int | str) -> socket.socket | None:
    with suppress(OSError):
        if isinstance(to, int):
            server = socket.create_connection(("localhost", to), CONNECT_SECONDS)
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        else:
            server = socket.socket(socket.AF_UNIX)
            server.settimeout(CONNECT_SECONDS)
            server.connect(to)
        return server
    return None


def _ports() -> list[Port]:
    sockets = {}
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError):
            for row in map(str.split, Path("/proc/net", table).read_text().splitlines()):
                if row[3] == LISTENING:
                    sockets[f"socket:[{row[9]}]"] = int(row[1].rpartition(":")[2], 16)
    programs = {port: "" for port in sockets.values() if port != outlet.PORT}
    for process in Path("/proc").glob("[0-9]*") if programs else ():
        with suppress(OSError):  # It has ended, or is the supervisor's.
            for descriptor in os.scandir(process / "fd"):
                if port := sockets.get(str(Path(descriptor).readlink())):
                    programs[port] = _program(process)
    return [Port(port=port, program=programs[port]) for port in sorted(programs)[:MAX_PORTS]]


def _program(process: Path) -> str:
    return (process / "exe").readlink().name.encode(errors="replace").decode()
