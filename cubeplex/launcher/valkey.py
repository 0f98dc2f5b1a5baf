"""The private Valkey server, on a unix socket. It saves nothing: it only wakes and announces."""

import socket

from core import home
from core.programs import program

SOCKET = home.SOCKETS / "valkey.sock"


def command() -> list[str]:
    settings = {
        "port": "0",
        "unixsocket": str(SOCKET),
        "unixsocketperm": "600",
        "dir": str(home.SOCKETS),
        "save": "",
        "appendonly": "no",
        "locale-collate": "C",  # It refuses to start under a LANG that is not installed.
    }
    options = [word for name, value in settings.items() for word in (f"--{name}", value)]
    return [str(program("valkey-server")), *options]


def is_ready() -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(SOCKET)) == 0
