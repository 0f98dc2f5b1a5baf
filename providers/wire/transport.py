"""Carries the SDKs' requests over aiohttp, with the endpoint's credentials and no others."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2

from providers.exchange import Endpoint
from providers.wire.dialects import SELF_HOSTED, Dialect, dialect_of

CONNECT_SECONDS = 10.0
SILENCE_SECONDS = 300.0  # A reasoning model may think this long without a word.
SELF_HOSTED_SILENCE_SECONDS = 900.0  # A CPU takes minutes to read a long prompt.

# The SDKs add headers from OPENAI_* and ANTHROPIC_* variables, so only these are passed on.
_PROTOCOL_HEADERS = ("anthropic-version", "anthropic-beta")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

Chunks = AsyncIterator[bytes]


@dataclass(slots=True)
class Trip:
    """One request's way through the transport, which the layers between know nothing of."""

    endpoint: Endpoint
    read: Callable[[Chunks], Chunks] | None = None  # Sees a successful body before the SDK.
    stand_in: bytes | None = None  # Send nothing: keep the body, and answer with this stream.
    body: bytes = b""
    response: aiohttp.ClientResponse | None = None


trip: ContextVar[Trip] = ContextVar("trip")
_sessions: dict[tuple[asyncio.AbstractEventLoop, str], aiohttp.ClientSession] = {}


class Transport(httpx2.AsyncBaseTransport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        current = trip.get()
        endpoint = current.endpoint
        if current.stand_in is not None:
            current.body = request.content
            return httpx2.Response(200, content=current.stand_in)
        current.response = response = await _session(endpoint).post(
            str(request.url),
            data=request.content,
            headers=_headers(endpoint, request),
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=patience(endpoint)),
            proxy=_proxy(request.url.scheme, request.url.host),
            allow_redirects=False,  # The key must not follow one to another host.
        )
        chunks: Chunks = response.content.iter_any()
        if current.read and response.status == 200:
            chunks = current.read(chunks)
        # aiohttp has already decompressed the body.
        headers = [pair for pair in response.raw_headers if pair[0].lower() != b"content-encoding"]
        return httpx2.Response(response.status, headers=headers, stream=_Body(response, chunks))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse, chunks: Chunks) -> None:
        self._response, self._chunks = response, chunks

    def __aiter__(self) -> Chunks:
        return self._chunks

    async def aclose(self) -> None:
        self._response.release()  # This closes the connection unless the body was read to its end.


def patience(endpoint: Endpoint) -> float:
    """Return how many seconds the endpoint may stay silent."""
    local = dialect_of(endpoint) in (*SELF_HOSTED, Dialect.GENERIC)
    return SELF_HOSTED_SILENCE_SECONDS if local else SILENCE_SECONDS


async def close() -> None:
    """Close this event loop's connections. A later call opens new ones."""
    loop = asyncio.get_running_loop()
    for key in [key for key in _sessions if key[0] is loop]:
        await _sessions.pop(key).close()


@cache
def tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _session(endpoint: Endpoint) -> aiohttp.ClientSession:
    key = asyncio.get_running_loop(), endpoint.provider_id
    if key not in _sessions:
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=30, ssl=tls())
        _sessions[key] = aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar()
        )
    return _sessions[key]


def _headers(endpoint: Endpoint, request: httpx2.Request) -> dict[str, str]:
    headers = {"content-type": "application/json", "user-agent": "CubePlex"}
    key = endpoint.api_key.strip()
    if dialect_of(endpoint) is not Dialect.ANTHROPIC:
        return headers | {"authorization": f"Bearer {key}"} if key else headers
    headers |= {
        name: request.headers[name] for name in _PROTOCOL_HEADERS if name in request.headers
    }
    return headers | {"x-api-key": key} if key else headers


@lru_cache(maxsize=256)
def _proxy(scheme: str, host: str) -> str | None:
    # aiohttp's own `trust_env` reads the environment and ~/.netrc in a thread on every request.
    return None if host in _LOOPBACK or proxy_bypass(host) else getproxies().get(scheme)
