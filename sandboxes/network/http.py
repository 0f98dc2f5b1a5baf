"""As much of HTTP as a proxy needs: it reads and rewrites heads, and never looks at a body."""

import asyncio
import re
from typing import NamedTuple

from core.errors import RefusalError
from core.hosts import Destination, destination

END_OF_HEAD = b"\r\n\r\n"
ESTABLISHED = b"HTTP/1.1 200 Connection established\r\n\r\n"
REQUEST = re.compile(r"([A-Z-]+) (http://)?([^/?#\s]+)(\S*) (HTTP/1\.[01])")
INTERIM = re.compile(rb"HTTP/1\.[01] 1\d\d")
ONE_HOP = (b"connection:", b"keep-alive:", b"proxy-", b"host:")


class Request(NamedTuple):
    wanted: Destination
    head: bytes  # What to send the server first. Empty for a tunnel.


async def read_request(reader: asyncio.StreamReader) -> Request:
    try:
        first, *headers = _lines(await reader.readuntil(END_OF_HEAD))
        if match := REQUEST.fullmatch(first.decode("ascii")):
            method, scheme, authority, path, version = match.groups()
            named = destination(authority)
            if method == "CONNECT" and named.port:
                return Request(named, b"")
            if scheme and method != "CONNECT":
                line = f"{method} /{path.removeprefix('/')} {version}\r\nHost: {named}"
                wanted = named._replace(port=named.port or 80)
                return Request(wanted, _closing(line.encode(), headers))
    except (ValueError, asyncio.LimitOverrunError):
        pass
    message = "This is the sandbox's proxy. It takes CONNECT, or a request for an http:// address."
    raise RefusalError("bad_request", message)


async def pass_response_head(server: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
    while INTERIM.match(head := await server.readuntil(END_OF_HEAD)):
        client.write(head)
        await client.drain()
    first, *headers = _lines(head)
    client.write(_closing(first, headers))


def refusal_response(refusal: RefusalError) -> bytes:
    # Of a refused tunnel, most programs show the status line at best.
    first = f"HTTP/1.1 {refusal.status} {refusal.message}".encode()
    body = f"{refusal.message}\n".encode()
    return _closing(first, [b"Content-Type: text/plain", b"Content-Length: %d" % len(body)]) + body


def _lines(head: bytes) -> list[bytes]:
    return head.removesuffix(END_OF_HEAD).split(b"\r\n")


def _closing(first: bytes, headers: list[bytes]) -> bytes:
    """A connection serves one request, as the next might be meant for another host."""
    kept = [header for header in headers if not header.lower().startswith(ONE_HOP)]
    return b"\r\n".join([first, *kept, b"Connection: close"]) + END_OF_HEAD
