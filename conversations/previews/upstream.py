"""Speaks HTTP and WebSocket to an app, over tunnels that are kept for the next request."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any

import aiohttp
from yarl import URL

from conversations.live.hub import hub
from conversations.previews.headers import Headers
from conversations.previews.names import Target
from core.errors import RefusalError
from core.handover import Message
from core.relay import Payload
from sandboxes.streams import FileRefusalError

MAX_CONNECTIONS = 48  # To one port. Each is a process in the sandbox.
WAIT_SECONDS = 20
MAX_HEADER_BYTES = 64 * 1024
MAX_MESSAGE_BYTES = 16 * 1024 * 1024

_target = ContextVar[Target]("target")
_sessions: dict[asyncio.AbstractEventLoop, aiohttp.ClientSession] = {}


class Tunnels(aiohttp.BaseConnector):
    async def _create_connection(self, *_: Any, **__: Any) -> Any:
        target = _target.get()
        tunnel = await target.sandbox.tunnel(target.port)
        return (await self._loop.create_unix_connection(self._factory, sock=tunnel))[1]


@asynccontextmanager
async def response(
    target: Target, scope: Message, headers: Headers, body: bytes
) -> AsyncIterator[aiohttp.ClientResponse]:
    with _explained(target):
        answer = await _session(target).request(
            scope["method"],
            _url(target, scope),
            headers=headers,
            data=body or None,
            allow_redirects=False,
        )
    async with answer:
        yield answer


async def chunks(target: Target, answer: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    yield b""  # Sends the headers of a stream that has nothing to say yet.
    with _explained(target):
        async for chunk in answer.content.iter_any():
            yield chunk


async def socket(
    target: Target, scope: Message, headers: Headers
) -> aiohttp.ClientWebSocketResponse:
    with _explained(target):
        opening = _session(target).ws_connect(
            _url(target, scope),
            headers=headers,
            protocols=scope.get("subprotocols", ()),
            max_msg_size=MAX_MESSAGE_BYTES,
            timeout=aiohttp.ClientWSTimeout(ws_close=1),
        )
        return await asyncio.wait_for(opening, WAIT_SECONDS)


async def payloads(app: aiohttp.ClientWebSocketResponse) -> AsyncIterator[Payload]:
    async for message in app:
        if not isinstance(message.data, Payload):
            return
        yield message.data


def _url(target: Target, scope: Message) -> URL:
    """Its host only says which connections may be shared."""
    path = scope["raw_path"].decode()
    if not path.startswith("/"):
        raise RefusalError("invalid", "A request's path must begin with a slash.")
    query = scope["query_string"].decode()
    place: Message = {"scheme": "http", "host": target.sandbox.key, "port": target.port}
    return URL.build(**place, path=path, query_string=query, encoded=True)


def _session(target: Target) -> aiohttp.ClientSession:
    _target.set(target)
    loop = asyncio.get_running_loop()
    if loop not in _sessions:
        _sessions[loop] = aiohttp.ClientSession(
            connector=Tunnels(limit=0, limit_per_host=MAX_CONNECTIONS, keepalive_timeout=4),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            timeout=aiohttp.ClientTimeout(connect=WAIT_SECONDS),
            max_field_size=MAX_HEADER_BYTES,
        )
        hub().background.start(_close_at_the_end(loop))
    return _sessions[loop]


async def _close_at_the_end(loop: asyncio.AbstractEventLoop) -> None:
    try:
        await loop.create_future()
    finally:
        await _sessions.pop(loop).close()


@contextmanager
def _explained(target: Target) -> Iterator[None]:
    try:
        yield
    except FileRefusalError:
        message = f"Nothing is listening on port {target.port}. Ask the agent to start the app."
        raise RefusalError("not_listening", message, status=502) from None
    except TimeoutError:
        message = f"Port {target.port} has {MAX_CONNECTIONS} connections open. Close some tabs."
        raise RefusalError("busy", message, status=503) from None
    except (aiohttp.ClientError, OSError, ValueError):
        message = f"The program on port {target.port} gave no answer in HTTP. Reload to try again."
        raise RefusalError("bad_answer", message, status=502) from None
