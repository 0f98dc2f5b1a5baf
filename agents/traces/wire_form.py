"""Records what shapes a request on the wire, and shapes it again later. For workers only."""

import json
from dataclasses import replace

from agents.models import Prompt
from agents.traces.requests import rebuild
from conversations.details import Called
from conversations.models import Entry
from core.database import database
from providers import wire
from providers.exchange import Endpoint, ProviderError, Replied, Request
from providers.wire.history import signer_of


def record(endpoint: Endpoint, prompt: Prompt) -> Called:
    return {
        "kind": endpoint.kind,
        "dialect": endpoint.dialect,
        "base_url": endpoint.base_url,
        "model": endpoint.model,
        "window": endpoint.window,
        "reads_images": endpoint.reads_images,
        "reads_pdfs": endpoint.reads_pdfs,
        "signer": signer_of(endpoint, Request(prompt.instructions, [], prompt.specs)),
    }


async def render(reply_id: int) -> dict[str, str]:
    """Return the `body` that was sent for a reply, or the `problem` that kept it from going."""
    endpoint, request = await database(_without_key, reply_id)
    try:
        body = await wire.render(endpoint, request)
    except ProviderError as error:
        return {"problem": error.message}
    # As text, because Celery's JSON gives some keys a meaning of its own.
    return {"body": json.dumps(body, ensure_ascii=False, indent=2)}


def _without_key(reply_id: int) -> tuple[Endpoint, Request]:
    reply = Entry.objects.select_related("run").get(pk=reply_id)
    called, request = reply.details["called"].copy(), rebuild(reply)
    then = called.pop("signer")
    endpoint = Endpoint(
        reply.details["provider_id"], reply.details["provider"], api_key="", **called
    )
    # A signer depends on the key, so what was the endpoint's own then must be marked as such now.
    now = signer_of(endpoint, request)
    history = [
        replace(turn, signer=now if turn.signer == then else "")
        if isinstance(turn, Replied)
        else turn
        for turn in request.history
    ]
    return endpoint, replace(request, history=history)
