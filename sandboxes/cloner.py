"""Runs `git clone` as pid 1 of a sandbox of its own: `python -m sandboxes.cloner SOCKET_FD`."""

import os
import resource
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from urllib.parse import urlsplit

from sandboxes.supervisor import outlet
from sandboxes.supervisor.processes import LIMITS
from sandboxes.supervisor.protocol import WORKSPACE, Message, decode, encode

STALL_SECONDS = 60
COMPLAINT_BYTES = 4000
# `printf` is built into the shell, so the token is on no command line.
HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$NAME" "$TOKEN"; }; f"""
ENVIRONMENT = {"PATH": f"{sys.prefix}/bin:/usr/bin:/bin"}


def access(url: str, token: str) -> tuple[list[str], dict[str, str]]:
    """Return the options and the environment with which Git can reach a repository."""
    name, _, secret = token.rpartition(":")
    parts = urlsplit(url)
    # Unlike a header, a helper for one origin is not carried along by a redirect to another.
    helper = f"credential.{parts.scheme}://{parts.netloc}.helper={HELPER}"
    return ["-c", helper] if token else [], {
        **ENVIRONMENT,
        **outlet.PROXY,
        "NAME": name or "x-access-token",
        "TOKEN": secret,
        "GIT_ALLOW_PROTOCOL": "http:https",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_HTTP_LOW_SPEED_LIMIT": "1",
        "GIT_HTTP_LOW_SPEED_TIME": str(STALL_SECONDS),
    }


def clone(request: Message) -> Message:
    """Return Git's exit code and its last words."""
    options, environment = access(request["url"], request["token"])
    argv = ["git", *options, "clone", "--quiet", "--", request["url"], WORKSPACE]
    with subprocess.Popen(argv, env=environment, stderr=subprocess.PIPE) as git:
        complaint = b""
        while git.stderr and (more := git.stderr.read(COMPLAINT_BYTES)):
            complaint = (complaint + more)[-COMPLAINT_BYTES:]
    return {"code": git.returncode, "complaint": complaint.decode(errors="replace")}


def end_with(host: socket.socket) -> None:
    try:
        host.recv(1)
    finally:
        os._exit(1)


def serve(work: Callable[[Message], Message]) -> None:
    host = socket.socket(fileno=int(sys.argv[1]))
    with outlet.listen() as listener:
        socket.send_fds(host, [b"\0"], [listener.fileno()])
    request = decode(host.makefile("rb").readline())
    threading.Thread(target=end_with, args=[host], daemon=True).start()
    resource.setrlimit(resource.RLIMIT_DATA, (LIMITS[resource.RLIMIT_DATA],) * 2)
    host.sendall(encode(work(request)))


if __name__ == "__main__":
    serve(clone)
