"""Streamable HTTP, through a client that keeps out of the private network and bounds answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from agents.connectors.models import ConnectorAuth
from agents.connectors.routes import ConnectorError, Route
from agents.connectors.sdk import oauth
from agents.connectors.sdk.faults import INSECURE
from core import outbound
from sandboxes.client import SHORTEST_SECRET

MAX_ANSWER_BYTES = 16 << 20
TOO_LARGE = f"Its answer is over {MAX_ANSWER_BYTES >> 20} MB."
TIMEOUT = httpx2.Timeout(10, read=None)  # Whoever asks sets the time for the answer.
ADVICE = {
    401: "It wants a credential, or refuses the one that was sent.",
    403: "It refuses access.",
    404: "Check the address, which often ends in /mcp.",
    405: "Check the address. It must be for streamable HTTP, not the older SSE.",
    429: "It is limiting requests.",
}


class Remote:
    ended = False

    def __init__(self, route: Route) -> None:
        self._route = route
        self._secrets = {route.key}
        self._status = 200  # Of the latest POST.
        self._overflowed = False

    @property
    def trouble(self) -> str:
        if self._overflowed:
            return TOO_LARGE
        if self._status in ADVICE or self._status >= 500:
            return f"It answered with HTTP {self._status}. {ADVICE.get(self._status, '')}".strip()
        return ""

    @property
    def rejected(self) -> bool:
        return self._status == 401 and self._route.connector.auth != ConnectorAuth.OAUTH

    @property
    def turned_away(self) -> bool:
        return self._status in ADVICE

    def expect_call(self) -> None:
        self._status, self._overflowed = 200, False

    def redact(self, text: str) -> str:
        for secret in self._secrets:
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, "[secret]")
        return text

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        route, connector = self._route, self._route.connector
        headers = {"Accept-Encoding": "identity"}
        if route.key:
            if not (connector.url.lower().startswith("https:") or route.is_private):
                raise ConnectorError(INSECURE)
            name, bearer = connector.header, f"Bearer {route.key}"
            headers[name or "Authorization"] = route.key if name else bearer
        auth = oauth.auth_for(route) if connector.auth == ConnectorAuth.OAUTH else None
        options = {"headers": headers, "auth": auth, "event_hooks": {"response": [self._note]}}
        async with (
            outbound.client(route.private_hosts, timeout=TIMEOUT, **options) as http,
            streamable_http_client(
                connector.url,
                http_client=http,
                max_sse_event_size=None,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield streams

    async def _note(self, response: httpx2.Response) -> None:
        self._secrets.add(response.request.headers.get("Authorization", "").rpartition(" ")[2])
        if response.request.method == "POST":
            self._status = response.status_code
        # Unpacking would get round the limit, and it was asked not to pack.
        response.headers.pop("Content-Encoding", None)
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Bounded(response.stream, self)

    def overflow(self) -> httpx2.ReadError:
        self._overflowed = True
        return httpx2.ReadError(TOO_LARGE)


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, remote: Remote) -> None:
        self._stream, self._remote = stream, remote

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_ANSWER_BYTES:
                raise self._remote.overflow()
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
