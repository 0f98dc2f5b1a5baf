"""Starts servers on loopback, each in a fresh folder, and leaves nothing of them behind."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from cubeplex.launcher import ROOT, processes

START_SECONDS = 600  # The first start on a machine downloads its programs.
STOP_SECONDS = 40


@dataclass(frozen=True)
class Server:
    """A running product."""

    url: str
    pids: Sequence[int]  # With their descendants, every process that it needs.
    env: Mapping[str, str]


class ServerError(Exception):
    """A server could not be set up. The message is a sentence for the terminal."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def answers(port: int, path: str) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    with closing(connection), suppress(OSError, HTTPException):
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


@contextmanager
def running(
    argv: Sequence[str | Path],
    *,
    log: Path,
    is_ready: Callable[[], bool],
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
    stop: Callable[[], object] | None = None,
) -> Iterator[int]:
    """Run a server, and yield its pid once it is ready. Without `stop`, SIGTERM ends it."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w") as output:
        # In a session of its own, Ctrl+C reaches only us, and we stop things in order.
        server = subprocess.Popen(
            argv, env=env, cwd=cwd, stdout=output, stderr=output, start_new_session=True
        )
    root = psutil.Process(server.pid)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if server.poll() is not None or time.monotonic() > deadline:
                raise ServerError(f"A server did not start; see {log} for the cause.")
            time.sleep(0.1)
        yield server.pid
    finally:
        family = [root]
        try:
            with suppress(psutil.NoSuchProcess):
                family += root.children(recursive=True)
                (stop or root.terminate)()
            processes.wait([root], timeout=STOP_SECONDS)
        finally:  # A second Ctrl+C skips only the waiting.
            processes.kill(family)
            server.wait()


@contextmanager
def mock_model(logs: Path) -> Iterator[str]:
    """Run the mock model, and yield its URL."""
    port = free_port()
    argv = [sys.executable, "-m", "benchmarks.model", f"--port={port}"]
    with running(argv, log=logs / "model.log", is_ready=lambda: answers(port, "/v1/models")):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def mock_connector(logs: Path) -> Iterator[str]:
    """Run an MCP server, and yield its URL."""
    port, log = free_port(), logs / "connector.log"
    argv = [sys.executable, "-m", "benchmarks.connector", f"--port={port}"]
    with running(argv, log=log, is_ready=lambda: "running on" in log.read_text()):
        yield f"http://127.0.0.1:{port}/mcp"
