"""The ASGI app. It runs ahead of Django, so a waiting request holds no thread or connection."""

import asyncio
from contextlib import suppress
from typing import Any

from rest_framework.exceptions import MethodNotAllowed

from automations.openai.answers import Answer
from automations.openai.attending import wind_up
from automations.openai.relaying import Relay
from automations.openai.requests import read_request
from automations.openai.starting import attempt_of, note_delivery, start
from conversations.live.identity import Identity, identify
from core.database import OUTAGES, database
from core.errors import RefusalError
from core.handover import Message, Receive, Send
from providers.models import Model
from providers.routing import choose_model, usable_models
from workspaces.models import Token
from workspaces.scopes import OPENAI_ROOT

NO_KEY = RefusalError(
    "not_authenticated",
    "Send an API token as the key. You can make one under Settings, API tokens.",
    status=401,
)
NO_SUCH_URL = RefusalError(
    "unknown_url",
    f"There is no such endpoint. {OPENAI_ROOT}v1 has `models` and `chat/completions`.",
    status=404,
)


async def endpoint(scope: Message, receive: Receive, send: Send) -> None:
    answer = Answer(send)
    # A session will not do: it names no workspace, and any site could make a browser send it.
    scope = scope | {"headers": [each for each in scope["headers"] if each[0] != b"cookie"]}
    try:
        identity, token = await database(_caller, scope)
        match scope["method"], scope["path"].removeprefix(OPENAI_ROOT).rstrip("/").split("/"):
            case "POST", ["v1", "chat", "completions"]:
                await _complete(scope, receive, answer, identity, token)
            case "GET", ["v1", "models"]:
                models = await database(lambda: [_described(each) for each in usable_models()])
                await answer.json({"object": "list", "data": models})
            case "GET", ["v1", "models", *name]:
                await answer.json(_described(await database(choose_model, asked="/".join(name))))
            case method, ["v1", "models", *_] | ["v1", "chat", "completions"]:
                raise MethodNotAllowed(method)
            case _:
                raise NO_SUCH_URL.again()
    except Exception as error:
        await answer.fail(error)


def _caller(scope: Message) -> tuple[Identity, Token]:
    if not dict(scope["headers"]).get(b"authorization", b"").lower().startswith(b"bearer "):
        raise NO_KEY.again()
    identity = identify(scope)
    return identity, Token.objects.select_related("user").get(pk=identity.credential)


async def _complete(
    scope: Message, receive: Receive, answer: Answer, identity: Identity, token: Token
) -> None:
    if (body := await _body(receive)) is None:
        return
    request = await asyncio.to_thread(read_request, body)
    attempt = await asyncio.to_thread(attempt_of, token, dict(scope["headers"]), body)
    completion = await start(request, attempt)
    answer.belongs_to(completion, request)
    relay = Relay(completion, answer, streamed=request.stream)
    del body, request  # They may be megabytes, and the turn long.

    def leave() -> None:
        if relay.at_work:
            wind_up(completion.conversation_id, identity.user)
        if answer.opened:
            note_delivery(completion)

    # All that can still be received is the client's hanging up.
    both = [asyncio.ensure_future(each) for each in (relay.run(identity, scope), receive())]
    try:
        await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for each in both:
            each.cancel()
        with suppress(*OUTAGES):  # The answer has gone, so there is nobody to tell.
            await asyncio.shield(database(leave))


async def _body(receive: Receive) -> bytes | None:
    """Return None if the client has gone. The server has already refused one that is too large."""
    parts = []
    while (message := await receive())["type"] == "http.request":
        parts.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(parts)
    return None


def _described(model: Model) -> dict[str, Any]:
    created = int(model.created_at.timestamp())
    return {"id": model.name, "object": "model", "created": created, "owned_by": "cubeplex"}
