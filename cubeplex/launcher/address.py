"""Where the product listens: whether it can, and whether it answers."""

import errno
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from core import home
from core.errors import RefusalError


def require_free() -> None:
    family = socket.AF_INET6 if ":" in home.HOST else socket.AF_INET
    try:
        socket.create_server((home.HOST, home.PORT), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {home.PORT} is in use; free it, or set CUBEPLEX_PORT to another."
        elif error.errno == errno.EACCES:
            message = f"Port {home.PORT} needs root; set CUBEPLEX_PORT to 1024 or above."
        else:
            message = f"Cannot listen on {home.HOST}; set CUBEPLEX_HOST to this machine's address."
        raise RefusalError("cannot_listen", message) from error


def is_healthy() -> bool:
    try:
        with closing(HTTPConnection(home.LOCAL_HOST, home.PORT, timeout=1)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
