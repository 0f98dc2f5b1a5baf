"""The sandbox's end of the proxy: a listening socket that the host takes and serves."""

import socket

PORT = 3128
PROXY = dict.fromkeys(
    ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{PORT}"
)
DIRECT = dict.fromkeys(("no_proxy", "NO_PROXY"), "localhost,127.0.0.1,::1,0.0.0.0,sandbox")


def listen() -> socket.socket:
    """While there is no host, connections wait in this socket's queue for the next one."""
    return socket.create_server(("127.0.0.1", PORT), backlog=socket.SOMAXCONN)
