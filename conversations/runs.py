"""Starts, stops and ends runs."""

from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from conversations import workers
from conversations.changes import Change, changing
from conversations.details import Details, Failure
from conversations.models import Entry, Message, Run
from conversations.state import open_cards
from conversations.statuses import UNSETTLED, CardStatus, EntryKind, EntryStatus, RunStatus
from core.errors import RefusalError
from core.prepared import prepared
from providers.exchange import Tokens
from providers.routing import choose_model
from workspaces.models import User


def start_turn(change: Change, message: Message) -> Run:
    """Put the message on the timeline of an idle conversation, and start a run on it."""
    author = message.author
    run = _start_run(change, starter=author, model=message.model, effort=message.effort)
    sent_at = message.created_at.astimezone(ZoneInfo(author.time_zone))
    change.add(
        EntryKind.MESSAGE,
        author=author,
        message_id=message.pk,
        blocks=[{"type": "text", "text": message.text}],
        details=Details(note=f"{author.name}, {sent_at:%a %Y-%m-%d %H:%M %Z}"),
    )
    return run


def retry_run(*, run: Run, user: User, model: str = "", effort: str = "") -> Run:
    """Go at a failed run's message again. Steps that finished stand, so nothing runs twice."""
    with changing(run.conversation_id) as change:
        failed = list(run.entries.filter(status=EntryStatus.FAILED, superseded=False))
        if not any(
            entry.kind == EntryKind.OUTCOME and entry.number == change.conversation.length
            for entry in failed
        ):
            message = "Only the newest turn can be tried again, once it has failed."
            raise RefusalError("not_retryable", message, status=409)
        for entry in failed:
            if entry.kind != EntryKind.TOOL:
                change.update(entry, superseded=True)
        chosen = choose_model(asked=model, last_used=run.model)
        return _start_run(change, starter=user, model=chosen.name, effort=effort or run.effort)


def stop_run(run: Run) -> None:
    """Stop this run and no other. A run that has already ended is left as it is."""
    with changing(run.conversation_id) as change:
        if change.run is None or change.run.pk != run.pk:
            return
        for card in open_cards(change.run):
            change.update(card, status=CardStatus.CLEARED, answered_at=timezone.now())
        if change.run.status != RunStatus.STOPPING:
            change.move(change.run, RunStatus.STOPPING)
        if Run.objects.filter(pk=run.pk, lease_until__gt=Now()).exists():
            change.afterwards(workers.tell_holder, run.pk, workers.Hint.STOP)
        elif run.entries.filter(status=EntryStatus.RUNNING).exists():
            change.afterwards(workers.wake, run.pk)  # Only a worker can end its command.
        else:
            end_run(change, change.run, RunStatus.STOPPED)


def end_run(change: Change, run: Run, status: RunStatus, error: Failure | None = None) -> None:
    """End the active run, and start the next message in Up next."""
    for entry in _unsettled(run.pk):
        change.settle(entry, _status_when_cut_short(entry, status))
    details = Details(model=run.model, interruptions=run.interruptions)
    for usage in _last_usage(run.pk):
        details["usage"] = usage
    if error:
        details["error"] = error
    change.add(EntryKind.OUTCOME, status=status, details=details)
    now = timezone.now()
    change.move(run, status, error=error, retry=None, lease_until=None, ended_at=now)
    change.edit(active_at=now)
    if change.queue:
        message = change.queue.pop(0)
        start_turn(change, message)
        message.delete()


@prepared
def _unsettled(run: UUID) -> QuerySet[Entry]:
    return Entry.objects.filter(run=run, status__in=UNSETTLED).order_by("number")


@prepared
def _last_usage(run: UUID) -> QuerySet[Entry, Tokens]:
    measured = Entry.objects.filter(run=run, details__has_key="usage").order_by("-number")
    return measured.values_list("details__usage", flat=True)[:1]


def _start_run(change: Change, *, starter: User, model: str, effort: str) -> Run:
    change.edit(model=model, effort=effort, active_at=timezone.now())
    change.run = Run.objects.create(
        conversation=change.conversation, starter=starter, model=model, effort=effort
    )
    change.afterwards(workers.wake, change.run.pk)
    return change.run


def _status_when_cut_short(entry: Entry, ending: RunStatus) -> EntryStatus:
    if entry.status == EntryStatus.RUNNING:
        return EntryStatus.UNKNOWN
    if entry.kind == EntryKind.REPLY and ending == RunStatus.FAILED:
        return EntryStatus.FAILED
    return EntryStatus.STOPPED
