"""The connection test: one small, real model call, made the way that a turn makes it."""

import asyncio
import time
from contextlib import suppress
from typing import TypedDict

from core.errors import RefusalError
from providers import wire
from providers.exchange import Answer, Endpoint, Fault, ProviderError, Request, Said, ToolSpec
from providers.known import SAFE_WINDOW
from providers.models import Model, Provider, Route
from providers.offers import list_offers
from providers.routing import endpoint

TIMEOUT = 90  # A self-hosted server may have to load the model first.
# Every turn sends tools, so a server that refuses them must fail the test too.
REQUEST = Request(
    instructions="This is a connection test. Answer in one short sentence, without tools.",
    history=[Said("Say hello.")],
    tools=[ToolSpec("clock", "Tells the time.", {"type": "object", "properties": {}})],
    max_tokens=200,
)


class Trial(TypedDict):
    reply: str
    seconds: float
    window: int | None


def try_model(provider: Provider, name: str) -> Trial:
    route = Route(provider=provider, name=name, model=Model(window=SAFE_WINDOW))
    began = time.monotonic()
    try:
        answer = asyncio.run(_call(endpoint(route)))
    except TimeoutError:
        message = f"{name} did not answer within {TIMEOUT} seconds. Try again, or another model."
        raise RefusalError(Fault.ADDRESS, message) from None
    except ProviderError as error:
        if error.fault in (Fault.ADDRESS, Fault.REJECTED):
            _check_address(provider)
        raise RefusalError(error.fault, error.message) from None
    return Trial(
        seconds=round(time.monotonic() - began, 2),
        reply="".join(b["text"] for b in answer.blocks if b["type"] == "text").strip()[:300],
        window=_window_in_use(provider, name),
    )


async def _call(where: Endpoint) -> Answer:
    try:
        return await asyncio.wait_for(wire.complete(where, REQUEST), TIMEOUT)
    finally:
        await wire.close()


def _check_address(provider: Provider) -> None:
    """Raise the listing's verdict on the address, which is more exact than a model call's."""
    try:
        list_offers(provider)
    except RefusalError as refusal:
        if refusal.code == Fault.ADDRESS:
            raise


def _window_in_use(provider: Provider, name: str) -> int | None:
    """Ollama tells a model's window only while it is loaded, which the test has just caused."""
    if provider.dialect == Provider.Dialect.OLLAMA:
        with suppress(RefusalError):
            offers = list_offers(provider)
            return next((o["window"] for o in offers if o["name"] == name and o["reported"]), None)
    return None
