"""Carries each change of a subagent's conversation over to its parent, in the same transaction."""

from datetime import timedelta
from typing import TYPE_CHECKING

import orjson
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.text import Truncator

from conversations.details import Details, SubagentCounts, SubagentTag
from conversations.models import Entry, Run
from conversations.statuses import EntryKind, EntryStatus, RunStatus
from conversations.subagents.models import Subagent
from core.text import storable

if TYPE_CHECKING:
    from conversations.changes import Change

QUIET_AFTER = timedelta(minutes=25)
LONGEST_RUN = timedelta(hours=3)
ACT_CHARACTERS = 120


def mirror(child: "Change") -> None:
    if not (child.run or child.ended):
        return
    subagent = Subagent.objects.get(pk=child.conversation.pk)
    before, now = subagent.status, timezone.now()
    if child.run and subagent.ended_at:  # It is being continued.
        subagent.started_at, subagent.deadline = now, now + LONGEST_RUN
        subagent.ended_at, subagent.report, subagent.browsed = None, "", False
    elif subagent.status == RunStatus.WAITING:  # A person's time is not counted against it.
        subagent.deadline += now - subagent.acted_at
    if child.touched or subagent.status == RunStatus.WAITING:
        subagent.act = _latest_act(child.touched) or subagent.act
        subagent.browsed |= any(map(_browses, child.touched))
        subagent.acted_at, subagent.quiet, subagent.untold = now, False, False
    if child.run:
        subagent.status = child.run.status
    elif child.ended:
        subagent.status, subagent.ended_at, subagent.untold = child.ended.status, now, True
        subagent.report = subagent.report or _report(child.ended)
    subagent.save()
    if subagent.status != before or child.touched:
        recount(child.main)


def recount(change: "Change") -> None:
    """Keep the counts on the conversation, so that one without subagents never looks for any."""
    counts = change.conversation.subagents.aggregate(
        active=Count("pk", filter=Q(ended_at=None)),
        waiting=Count("pk", filter=Q(status=RunStatus.WAITING)),
        untold=Count("pk", filter=Q(untold=True)),
        total=Count("pk"),
    )
    change.edit(delegated=SubagentCounts(**counts, seq=change.seq))  # type: ignore[typeddict-item]


def relay(change: "Change", call: Entry, details: Details) -> Entry:
    """Return the entry of the main conversation under which a call's task or artifact is kept.

    That is the call itself, unless a subagent made it. Call this once for a call.
    """
    if change.parent is None:
        return call
    details = details | {"subagent": tag(change.conversation.as_subagent)}
    return change.parent.add(EntryKind.RELAY, blocks=call.blocks[:1], details=details)


def tag(subagent: Subagent) -> SubagentTag:
    return {"number": subagent.number, "name": subagent.name}


def _report(run: Run) -> str:
    if run.error:
        return str(run.error["message"])
    if run.status == RunStatus.STOPPED:
        return ""
    replies = run.entries.filter(kind=EntryKind.REPLY, superseded=False).order_by("number")
    return reply.text if (reply := replies.last()) else ""


def _browses(entry: Entry) -> bool:
    began = entry.kind == EntryKind.TOOL and entry.status in (EntryStatus.RUNNING, EntryStatus.DONE)
    return began and entry.blocks[0]["name"] == "browser"


def _latest_act(entries: list[Entry]) -> str:
    calls = [entry for entry in entries if entry.kind == EntryKind.TOOL]
    if any(entry.status == EntryStatus.STREAMING for entry in entries):
        return "Asked its model for the next step"
    if not calls:
        return ""
    call = calls[0].blocks[0]
    act = f"Called {call['name']}: {_gist(call['text'])}".removesuffix(": {}")
    return storable(Truncator(" ".join(act[:1000].split())).chars(ACT_CHARACTERS))


def _gist(arguments: str) -> str:
    try:
        named = orjson.loads(arguments)
    except orjson.JSONDecodeError:
        return arguments
    values = named.values() if isinstance(named, dict) else ()
    return next((each for each in values if isinstance(each, str)), arguments)
