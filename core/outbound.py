"""An HTTP client for addresses that people and models give, which must not lead inside."""

import ssl
from contextlib import suppress
from functools import cache
from typing import Any

import httpcore2
import httpx2

from core.hosts import Destination, destination, resolve


def client(private_hosts: list[str], **options: Any) -> httpx2.AsyncClient:
    """Every connection is checked, so redirects are too. A refused one raises `RefusalError`."""
    transport = httpx2.AsyncHTTPTransport(verify=_trust())
    # httpx has no argument for this, though its pool does.
    transport._pool._network_backend = _Checked(private_hosts)
    return httpx2.AsyncClient(transport=transport, trust_env=False, **options)


class _Checked(httpcore2.AnyIOBackend):
    def __init__(self, private_hosts: list[str]) -> None:
        self._private_hosts = private_hosts

    async def connect_tcp(
        self, host: str, port: int, *args: Any, **options: Any
    ) -> httpcore2.AsyncNetworkStream:
        try:
            wanted = destination(str(Destination(host, port)))
        except ValueError as error:
            raise httpcore2.ConnectError(str(error)) from None
        *first, last = await resolve(wanted, self._private_hosts)
        for address in first:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await super().connect_tcp(address, port, *args, **options)
        return await super().connect_tcp(last, port, *args, **options)


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
