"""Finds the request behind a model call. Only a worker can put it in its provider's form."""

from dataclasses import dataclass

import orjson

from agents import summaries
from agents.context import view_of, with_memories
from agents.models import Prompt
from conversations.models import Entry
from conversations.statuses import EntryKind
from core import jobs
from core.errors import RefusalError
from providers.exchange import Request
from providers.models import Provider

PATIENCE = 10
NEUTRAL = "This is what the model was shown, in provider-neutral form."


@dataclass(frozen=True)
class Shown:
    json: str
    note: str = ""


def as_sent(reply: Entry) -> Shown:
    """Return the request's body, or else its provider-neutral form and the reason."""
    if "called" not in reply.details:
        return _neutral(reply, "The provider's settings were not recorded for this call.")
    try:
        answer = jobs.ask("agents.render_request", reply.pk, timeout=PATIENCE)
    except RefusalError as refusal:
        return _neutral(reply, refusal.message)
    if "problem" in answer:
        return _neutral(reply, f"Nothing was sent: {answer['problem']}")
    if Provider.objects.filter(pk=reply.details["provider_id"]).exists():
        return Shown(answer["body"])
    note = f"{reply.details['provider']} has since been removed. This is what it was sent."
    return Shown(answer["body"], note)


def rebuild(reply: Entry) -> Request:
    assert reply.run, "A trace is reached through its run."
    if reply.kind == EntryKind.SUMMARY:
        return summaries.request_for(view_of(reply), reply.details)
    request = view_of(reply).request(Prompt.objects.get(pk=reply.run.prompt), reply.run.effort)
    as_it_was = reply.details | reply.details.get("withheld", {})
    return with_memories(request, as_it_was.get("memories", ()))


def _neutral(reply: Entry, why: str) -> Shown:
    text = orjson.dumps(rebuild(reply), default=len, option=orjson.OPT_INDENT_2).decode()
    return Shown(text, f"{why} {NEUTRAL}")
