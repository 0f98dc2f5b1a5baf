"""Keeps the pages that the agent has come upon, and says which of them a reply rests on."""

import json
from uuid import UUID

from django.db.models import QuerySet

from agents.web.addresses import identities_in, identity
from conversations.changes import changing
from conversations.details import MAX_SOURCES, Details, Source
from conversations.models import Conversation, Entry, Run
from conversations.statuses import EntryKind, EntryStatus
from core.text import storable
from providers.exchange import Block, Request

SEARCH, READ = "web_search", "read_page"


def source(url: str, title: str) -> Source:
    return {"url": url, "title": storable(" ".join(title[:1000].split())[:200])}


def keep(call: Entry, found: list[Source]) -> None:
    with changing(call.conversation_id, even_frozen=True) as change:
        call.refresh_from_db()
        if call.status == EntryStatus.RUNNING:  # Or else it was stopped meanwhile.
            change.update(call, details=call.details | {"sources": found})


def behind(root: UUID, run: Run, request: Request, answer: str) -> Details:
    """Return the sources of a turn's answer: the known pages that it links to, then those read.

    With neither, the answer rests on the turn's search results.
    """
    offered = any(tool.name == SEARCH for tool in request.tools)
    if not offered or not (run.steps or "://" in answer):
        return {}
    known: dict[str, Source] = {}
    read: list[str] = []
    found: list[str] = []
    calls = _calls(root).filter(superseded=False).order_by("pk")
    for run_id, tool, sources in calls.values_list("run", "blocks__0__name", "details__sources"):
        names = [identity(each["url"]) for each in sources]
        known |= zip(names, sources, strict=True)
        if run_id == run.pk:
            (read if tool == READ else found).extend(names)
    cited = [name for name in identities_in(answer) if name in known] if known else []
    chosen = list(dict.fromkeys(cited + read or found))[:MAX_SOURCES]
    return {"sources": [known[name] for name in chosen]} if chosen else {}


def is_vouched_for(call: Entry, address: str) -> bool:
    """Whether the model cannot have made this address up, and so cannot have put data in it."""
    wanted, root = identity(address), call.conversation.root_id
    # Only calls that ran here count: an imported file can say anything.
    calls = _calls(root).exclude(details__boot__isnull=True)
    for block, sources in calls.values_list("blocks__0", "details__sources"):
        # Some engines answer a query that is an address with that address.
        echoed = block["name"] == SEARCH and wanted in identities_in(_query(block))
        if not echoed and any(identity(each["url"]) == wanted for each in sources):
            return True
    # A subagent's own messages are written by the agent, so only the main conversation's count.
    said = Entry.objects.filter(conversation=root, kind=EntryKind.MESSAGE, author__isnull=False)
    texts = said.values_list("blocks__0__text", flat=True).order_by("-number")
    return any(wanted in identities_in(text or "") for text in texts)


def _query(call: Block) -> str:
    return str(json.loads(call["text"])["query"])


def _calls(root: UUID) -> QuerySet[Entry]:
    """Return the calls that have sources, in a main conversation and those of its subagents."""
    family = [root, *Conversation.objects.filter(parent=root).values_list("pk", flat=True)]
    calls = Entry.objects.filter(conversation__in=family, kind=EntryKind.TOOL)
    return calls.filter(details__has_key="sources")
