"""The HTTP calls that stay open. They run ahead of Django, where each would hold a thread."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

import orjson
from rest_framework.exceptions import APIException

from conversations.api.runs import RunQuerySerializer
from conversations.events import Notice
from conversations.live.hub import hub
from conversations.live.identity import identify
from conversations.live.listener import Listener
from conversations.models import Run
from conversations.statuses import NEEDS_WORKER
from conversations.visibility import find_visible
from core.api import NOT_FOUND, as_refusal, error_body
from core.database import OUTAGES, database
from core.errors import RefusalError
from core.formats import to_json
from core.handover import ABORT, App, Receive, Send

Scope = dict[str, Any]

KEEP_ALIVE_EVERY = 15
MAX_BEHIND_SECONDS = 30
# Only the launcher's Daphne paces. A stock one would buffer without limit. A client reconnects.
STREAM_BYTES = 16_000_000
PACED = {"type": "http.response.body", "more_body": True, "paced": True}
ONLY_GET = RefusalError(
    "method_not_allowed", "Read events with GET. Post a message to messages/.", status=405
)
STREAM_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


async def event_stream(scope: Scope, receive: Receive, send: Send) -> None:
    """Send a conversation's events as server-sent events."""
    if scope["method"] != "GET":
        return await _refuse(send, ONLY_GET)
    conversation_id = scope["url_route"]["kwargs"]["pk"]
    last_event = dict(scope["headers"]).get(b"last-event-id", b"")[:18]
    try:
        identity = await database(identify, scope)
        if not await database(find_visible, identity.user, conversation_id):
            return await _refuse(send, NOT_FOUND)
    except (APIException, *OUTAGES) as error:
        return await _refuse(send, as_refusal(error) or NOT_FOUND)
    await send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS})
    with hub().listening(identity) as listener:
        hub().follow(listener, conversation_id, int(last_event) if last_event.isdigit() else None)
        await _until_disconnect(_write_events(listener, send), receive)


def after_waiting(django: App) -> App:
    """Hold `runs/ID/?wait=` until the run needs no worker. Django then answers, or refuses."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        query = RunQuerySerializer(data=dict(parse_qsl(scope["query_string"].decode("latin-1"))))
        seconds = scope["method"] == "GET" and query.is_valid() and query.validated_data.get("wait")
        if not seconds or await _until_disconnect(_wait_at_most(scope, seconds), receive):
            await django(scope, receive, send)

    return app


async def _wait_at_most(scope: Scope, seconds: float) -> None:
    with suppress(TimeoutError, APIException, *OUTAGES):
        await asyncio.wait_for(_wait_for_run(scope), seconds)


async def _wait_for_run(scope: Scope) -> None:
    run_id = scope["url_route"]["kwargs"]["pk"]
    identity = await database(identify, scope)
    busy = Run.objects.filter(pk=run_id, status__in=NEEDS_WORKER).select_related("conversation")
    if (run := await database(busy.first)) is None:
        return
    with hub().listening(identity) as listener:
        hub().follow(listener, run.conversation_id, run.conversation.seq)
        while (notice := await listener.outbox.get()) and notice.type != "gone":
            if notice.type == "change":
                active = orjson.loads(notice.json)["run"]
                if (
                    not active
                    or active["id"] != str(run_id)
                    or active["status"] not in NEEDS_WORKER
                ):
                    return


async def _write_events(listener: Listener, send: Send) -> None:
    """Send only as fast as the client reads. Events wait in its outbox, where they are shared."""
    sent, deadline, clock = 0, 0.0, asyncio.get_running_loop().time
    while sent < STREAM_BYTES:
        caught_up = listener.outbox.empty() or not sent
        if (body := await _next_frame(listener)) is None:
            break
        sent += len(body)
        if caught_up:
            deadline = clock() + MAX_BEHIND_SECONDS
        try:
            async with asyncio.timeout_at(deadline):
                await send(PACED | {"body": body})
        except TimeoutError:
            return await send({"type": ABORT})
    await send({"type": "http.response.body"})


async def _next_frame(listener: Listener) -> bytes | None:
    try:
        async with asyncio.timeout(KEEP_ALIVE_EVERY):
            notice = await listener.outbox.get()
    except TimeoutError:
        return b": still here\n\n"
    return None if notice is None or notice.type == "gone" else _frame(notice)


def _frame(notice: Notice) -> bytes:
    event_id = f"id: {notice.seq}\n" if notice.type == "change" else ""
    return f"{event_id}event: {notice.type}\ndata: {notice.json}\n\n".encode()


async def _until_disconnect(work: Coroutine[Any, Any, None], receive: Receive) -> bool:
    """Do the work, and return whether the client stayed for it."""

    async def disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        working.cancel()

    async with asyncio.TaskGroup() as group:
        working, watching = group.create_task(work), group.create_task(disconnect())
        working.add_done_callback(lambda _: watching.cancel())
    return not working.cancelled()


async def _refuse(send: Send, refusal: RefusalError) -> None:
    headers = [(b"content-type", b"application/json")]
    if refusal is ONLY_GET:
        headers.append((b"allow", b"GET"))
    if refusal.retry_after:
        headers.append((b"retry-after", b"%d" % refusal.retry_after))
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": to_json(error_body(refusal))})
