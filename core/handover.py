"""Lets a Django view hand its body to the event loop, so that a slow reader holds no thread.

It adds two things to ASGI, which the launcher's Daphne honours: sending a body marked `paced`
waits until the client has room for more, and `ABORT` drops the connection.
"""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from core.errors import RefusalError

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

ABORT = "http.response.abort"
STALL_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Body:
    chunks: AsyncIterable[bytes]
    close: Callable[[], None] = lambda: None


def streamed(
    request: HttpRequest, body: Body, *, status: int, headers: dict[str, str]
) -> HttpResponseBase:
    if (bodies := request.META.get("asgi.scope", {}).get("bodies")) is None:
        return HttpResponse(async_to_sync(_whole)(body), status=status, headers=headers)
    bodies.append(body)
    return StreamingHttpResponse((), status=status, headers=headers)


def with_handover(django: App) -> App:
    async def app(scope: Message, receive: Receive, send: Send) -> None:
        bodies: list[Body] = []

        async def send_unless_handed(message: Message) -> None:
            if bodies and (scope["method"] == "HEAD" or message.get("status", 200) >= 300):
                bodies.pop().close()
            if not bodies or message["type"] == "http.response.start":
                await send(message)

        await django(scope | {"bodies": bodies}, receive, send_unless_handed)
        for body in bodies:
            with closing(body):
                await _send_until_disconnect(body, receive, send)

    return app


async def _send_until_disconnect(body: Body, receive: Receive, send: Send) -> None:
    async def disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        sending.cancel()

    async with asyncio.TaskGroup() as group:
        sending = group.create_task(send_paced(body, send))
        watching = group.create_task(disconnect())
        sending.add_done_callback(lambda _: watching.cancel())


async def send_paced(body: Body, send: Send) -> None:
    more = {"type": "http.response.body", "more_body": True, "paced": True}
    try:
        async for chunk in body.chunks:
            async with asyncio.timeout(STALL_SECONDS):
                await send(more | {"body": chunk})
    except Exception as error:
        await send({"type": ABORT})  # A clean end would pass a part off as the whole.
        if not isinstance(error, RefusalError | TimeoutError):
            raise
    else:
        await send({"type": "http.response.body"})


async def _whole(body: Body) -> bytes:
    """For a request that did not come through ASGI, as those of Django's test client do not."""
    with closing(body):
        return b"".join([chunk async for chunk in body.chunks])
