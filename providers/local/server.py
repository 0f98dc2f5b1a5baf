"""Runs llama-server on loopback, under the supervision of `up`, and learns its window."""

import re
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import httpx2

from core import daemons, home
from core.errors import RefusalError
from providers.local.actions import DAEMON

# A larger window costs memory at once, and an ordinary CPU takes many minutes to fill even this.
WINDOW = 32_768
SECONDS_TO_START, SECONDS_TO_LOAD = 45, 900
KEY_FILE = home.HOME / "secrets" / "llama-server"
FATAL = re.compile(r"error loading model: .*|error while handling argument.*|couldn't bind.*")


@dataclass(frozen=True, slots=True)
class Server:
    address: str
    key: str = field(repr=False)
    stale_log: str  # What its predecessors printed. Lines bear a time, so none comes twice.

    def log(self) -> str:
        stale = set(self.stale_log.splitlines())
        return "\n".join(line for line in _log().splitlines() if line not in stale)


def launch(program: Path, weights: Path, name: str) -> Server:
    key = home.secret(KEY_FILE.name)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {
        "--model": weights,
        "--alias": name,
        "--host": "127.0.0.1",
        "--port": port,
        "--api-key-file": KEY_FILE,  # Anybody on the machine can read a command line.
        "--ctx-size": WINDOW,
        "--parallel": 1,  # Slots would share the window, and a CPU gains little from them.
        "--cache-ram": 2048,  # MiB, for the prompts of conversations that take turns.
    }
    switches = ["--jinja", "--no-webui", "--log-prefix", "--log-timestamps"]
    server = Server(f"http://127.0.0.1:{port}", key, _log())
    words = [str(word) for option in options.items() for word in option]
    daemons.keep_running(DAEMON, [program, *switches, *words])
    return server


def wait_until_loaded(server: Server, still_wanted: Callable[[], None]) -> int:
    """Return the window, which llama.cpp caps at what the model was trained for."""
    headers = {"authorization": f"Bearer {server.key}"}
    began, patience = time.monotonic(), SECONDS_TO_START
    with httpx2.Client(base_url=server.address, headers=headers, trust_env=False) as client:
        while time.monotonic() - began < patience:
            still_wanted()
            try:
                response = client.get("/props")
            except httpx2.HTTPError:
                if fatal := FATAL.search(server.log()):
                    message = f"llama.cpp could not run this model ({fatal[0].strip()})."
                    raise RefusalError("load_failed", message) from None
            else:
                if response.is_success:
                    return int(response.json()["default_generation_settings"]["n_ctx"])
                patience = SECONDS_TO_LOAD  # It answers 503 while it reads the weights.
            time.sleep(0.2)
    last_words = server.log().strip().rpartition("\n")[2]
    message = f"llama.cpp did not become ready. Check the server's free memory. {last_words}"
    raise RefusalError("load_failed", message.strip())


def _log() -> str:
    return daemons.log_tail(DAEMON, lines=200)
