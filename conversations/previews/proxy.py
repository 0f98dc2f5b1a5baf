"""Passes a request on a preview's origin to the app. Nothing of Django's is served there."""

import asyncio
from collections.abc import AsyncIterator

from conversations.live.access import until_shut_out
from conversations.previews import headers, pages, upstream
from conversations.previews.names import Target, target_of
from core.api import UNAVAILABLE
from core.database import OUTAGES, database
from core.errors import RefusalError
from core.handover import ABORT, Body, Message, Receive, Send, send_paced
from core.relay import Payload, first_of, relay

ENDED = RefusalError("not_found", "This preview has ended. Open it again in CubePlex.", status=404)
BRIEF_SECONDS = 1  # A request that ends sooner is not worth watching.


async def serve(name: str, scope: Message, receive: Receive, send: Send) -> None:
    is_http = scope["type"] == "http"
    try:
        if target := await database(target_of, name):
            return await (_request if is_http else _socket)(target, scope, receive, send)
        refusal = ENDED
    except RefusalError as error:
        refusal = error
    except OUTAGES:
        refusal = UNAVAILABLE
    await (pages.send_refusal(send, refusal) if is_http else send({"type": "websocket.close"}))


async def _request(target: Target, scope: Message, receive: Receive, send: Send) -> None:
    async def shut_out() -> None:
        await asyncio.sleep(BRIEF_SECONDS)
        await until_shut_out(target.identity, target.conversation_id)
        await send({"type": ABORT})

    async def disconnected() -> None:
        await receive()

    if scope["path"] == pages.SCRIPT_PATH:
        return await pages.send_script(send)
    body, more = bytearray(), True
    while more:  # Daphne has all of it already, and has limited its size.
        if (message := await receive())["type"] == "http.disconnect":
            return
        body += message.get("body", b"")
        more = message.get("more_body", False)
    await first_of(_forward(target, scope, bytes(body), send), disconnected(), shut_out())


async def _forward(target: Target, scope: Message, body: bytes, send: Send) -> None:
    asked = headers.decoded(scope["headers"], "utf-8")
    given = dict(asked)
    for_app = headers.for_app(asked, target.port)
    if navigates := given.get("accept", "").startswith("text/html,"):
        for_app = [each for each in for_app if each[0] != "Accept-Encoding"]
    scheme = "https" if given.get("x-forwarded-proto") == "https" else "http"
    async with upstream.response(target, scope, for_app, body) as answer:
        told = headers.decoded(answer.raw_headers)
        chunks: AsyncIterator[bytes] = upstream.chunks(target, answer)
        whole = answer.status not in (204, 206, 304) and "content-encoding" not in answer.headers
        saved = answer.headers.get("content-disposition", "").startswith("attachment")
        if navigates and whole and not saved and answer.content_type == "text/html":
            chunks = pages.with_script(chunks)
            told = [each for each in told if each[0] != "content-length"]
        told = headers.for_browser(told, target.port, origin=f"{scheme}://{given['host']}")
        start = {"status": answer.status, "headers": headers.encoded(told)}
        await send({"type": "http.response.start", **start})
        await send_paced(Body(chunks), send)


async def _socket(target: Target, scope: Message, receive: Receive, send: Send) -> None:
    async def deliver(payload: Payload) -> None:
        await (app.send_str(payload) if isinstance(payload, str) else app.send_bytes(payload))

    asked = headers.for_app(headers.decoded(scope["headers"], "utf-8"), target.port)
    app = await upstream.socket(target, scope, asked)
    async with app:
        await relay(
            receive,
            send,
            outgoing=upstream.payloads(app),
            deliver=deliver,
            until=until_shut_out(target.identity, target.conversation_id),
            subprotocol=app.protocol,
        )
