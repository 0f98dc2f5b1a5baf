"""Reads a run's entries, cards and usage as spans."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

import orjson
from django.utils import timezone

from agents.traces.spans import Kind, Span, Trace
from conversations.models import Card, Entry, Run
from conversations.statuses import MODEL_CALLS, CardKind, EntryKind, EntryStatus, RunStatus
from core.ids import id_in
from providers.models import Usage
from workspaces import audit
from workspaces.models import AuditAction

SUMMARY_CHARACTERS = 120
SENDERS: dict[str, str] = {EntryKind.TASK: "Background task", EntryKind.REPORT: "Subagent's report"}
HEADINGS = {"thinking": "Thinking", "text": "Text"}


def find_run(pasted: str) -> Run | None:
    runs, run_id = Run.objects.select_related("starter", "conversation__workspace"), id_in(pasted)
    return runs.filter(pk=run_id).first() if run_id else None


def record_reading(run: Run, reader: Any, view: str, **details: str) -> None:
    """Put it in the audit log, unless the conversation is the reader's own."""
    conversation = run.conversation.root
    if reader is None or reader.pk != conversation.creator_id:
        audit.record(
            AuditAction.READ,
            by=reader,
            workspace_id=conversation.workspace_id,
            target=conversation,
            view=view,
            run=run.pk,
            **details,
        )


def read_trace(run: Run) -> Trace:
    entries = list(run.entries.order_by("number"))
    cards = list(run.cards.select_related("answered_by").order_by("created_at"))
    titles = Usage.objects.filter(run_id=run.pk, purpose=Usage.Purpose.TITLE)
    end = run.ended_at or timezone.now()
    replies = [entry for entry in entries if entry.kind in MODEL_CALLS]
    numbers = {entry.pk: entry.number for entry in entries}
    spans = [
        _queue(run, entries, replies[0].created_at if replies else None, end),
        # A Sync has replies that no model wrote.
        *_tries(run, [reply for reply in replies if "model" in reply.details], end),
        # A card that was opened between the two queries has no entry here yet.
        *(_approval(c, numbers[c.entry_id], end) for c in cards if c.entry_id in numbers),
        *(_tool(entry, end) for entry in entries if entry.kind == EntryKind.TOOL),
    ]
    spans.sort(key=lambda span: span.start)
    if run.delegated:
        spans = _with_subagents(run, spans)
    # The title goes last: it is a side call, and would come between a reply and its tool calls.
    return Trace(run, [*spans, *map(_title, titles)], end)


def _with_subagents(run: Run, spans: list[Span]) -> list[Span]:
    """Put each subagent's run, and its spans, under the call that began it."""
    nested: dict[int, list[Span]] = {}
    for child in run.children.select_related("conversation"):
        trace, call = read_trace(child), child.entries.earliest("number").details["call"]
        head = Span(
            kind=Kind.SUBAGENT,
            number=call,
            name=f"Subagent {_line(str(child.conversation))}",
            summary=f"{child.model}, run {child.pk}",
            status="done" if child.status == RunStatus.COMPLETED else child.status,
            start=child.created_at,
            end=trace.end,
            usage=child.usage,
            error=child.error,
            facts={"Run": str(child.pk), "Model": child.model, "Effort": child.effort},
        )
        nested[call] = [head, *(replace(span, within=child.pk) for span in trace.spans)]
    return [
        each
        for span in spans
        for each in (span, *(nested.get(span.number, ()) if span.kind == Kind.TOOL else ()))
    ]


def _queue(run: Run, entries: list[Entry], taken_at: datetime | None, end: datetime) -> Span:
    return Span(
        kind=Kind.QUEUE,
        name="Queued",
        summary="for a worker",
        status="done" if taken_at or run.ended_at else "waiting",
        start=run.created_at,
        end=taken_at or end,
        texts=[
            (SENDERS.get(entry.kind, "Message"), entry.text)
            for entry in entries
            if entry.message_id or entry.kind in SENDERS
        ],
    )


def _tries(run: Run, replies: list[Entry], end: datetime) -> Iterator[Span]:
    attempt = 1
    for reply, following in zip(replies, [*replies[1:], None], strict=False):
        span = _model_call(reply, attempt, end)
        yield span
        failed = reply.status == EntryStatus.FAILED
        attempt = attempt + 1 if failed else 1
        # A lost worker's call is made again at once, and a last failure ends the run.
        backed_off = failed and span.status != "interrupted"
        if backed_off and (following or run.status != RunStatus.FAILED):
            unfinished = "stopped" if run.ended_at else "waiting"
            yield Span(
                kind=Kind.BACKOFF,
                number=reply.number,
                name="Back-off",
                summary=f"before try {attempt}",
                status="done" if following else unfinished,
                start=span.end,
                end=following.created_at if following else end,
            )


def _model_call(reply: Entry, attempt: int, end: datetime) -> Span:
    details, error = reply.details, reply.details.get("error")
    called = details.get("called", {})
    name = "Summary" if reply.kind == EntryKind.SUMMARY else "Model call"
    calls = ", ".join(block.get("name", "") for block in reply.blocks if block["type"] == "call")
    return Span(
        kind=Kind.MODEL,
        number=reply.number,
        name=name if attempt == 1 else f"{name}, try {attempt}",
        summary=_line(error["message"] if error else reply.text or (calls and f"calls {calls}")),
        status="interrupted" if error and error["code"] == "interrupted" else reply.status,
        start=reply.created_at,
        end=reply.settled_at or end,
        first_token=details.get("first_token"),
        usage=details.get("usage"),
        error=error,
        facts={
            "Provider": details.get("provider", ""),
            "Model id": called.get("model", ""),
            "Address": called.get("base_url", ""),
        },
        texts=[
            (HEADINGS.get(block["type"]) or f"Call to {block.get('name', '')}", block["text"])
            for block in reply.blocks
            if block["text"]
        ],
    )


def _approval(card: Card, number: int, end: datetime) -> Span:
    content = card.content
    if card.kind == CardKind.QUESTION:
        asked = "\n".join(question["question"] for question in content["questions"])
        content = {"action": "Asked", "target": asked}
    return Span(
        kind=Kind.APPROVAL,
        number=number,
        name=card.get_kind_display(),
        summary=_line(content["target"]),
        status=card.status,
        start=card.created_at,
        end=card.answered_at or end,
        facts={"Answered by": card.answered_by.email if card.answered_by else ""},
        texts=[(content["action"], content["target"])]
        + [(name.title(), content[name]) for name in ("risk", "diff") if content.get(name)],
    )


def _tool(entry: Entry, end: datetime) -> Span:
    call, *results = entry.blocks
    gist, arguments = _arguments(call["text"])
    started_at, end = entry.details.get("started_at"), entry.settled_at or end
    heading = "Reason" if entry.status == EntryStatus.DENIED else "Result"
    return Span(
        kind=Kind.TOOL,
        number=entry.number,
        name=_line(call["name"]),
        summary=_line(gist),
        status=entry.status,
        start=datetime.fromisoformat(started_at) if started_at else end,
        end=end,
        usage=entry.details.get("usage"),
        facts={} if started_at else {"Duration": "never ran" if entry.settled_at else "not begun"},
        texts=[("Arguments", arguments), *((heading, result["text"]) for result in results)],
    )


def _title(usage: Usage) -> Span:
    # The ledger knows when the answer came, but not when it was asked for.
    return Span(
        kind=Kind.TITLE,
        number=usage.pk,
        name="Title",
        summary="names the conversation",
        start=usage.created_at,
        end=usage.created_at,
        usage={
            "input": usage.input,
            "cached": usage.cached,
            "output": usage.output,
            "cost": usage.cost,
        },
        facts={"Provider": usage.provider},
    )


def _arguments(text: str) -> tuple[str, str]:
    """Return the telling part of a call's arguments, and all of them laid out."""
    try:
        parsed: Any = orjson.loads(text)
        laid_out = orjson.dumps(parsed, option=orjson.OPT_INDENT_2).decode()
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return text, text
    named = parsed if isinstance(parsed, dict) else {}
    telling = (named.get(name) for name in ("command", "pattern", "path", "name"))
    return str(next(filter(None, telling), text)), laid_out


def _line(text: str) -> str:
    line = " ".join(text.lstrip()[: SUMMARY_CHARACTERS * 4].split())
    return line if len(line) <= SUMMARY_CHARACTERS else f"{line[: SUMMARY_CHARACTERS - 1]}…"
