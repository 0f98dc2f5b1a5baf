"""Starts, stops and ends runs."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from conversations import board, folder, memory, milestones, queue, workers
from conversations.background import reports
from conversations.cards import close_card
from conversations.changes import Change, changing, changing_child
from conversations.commands import argument_of
from conversations.details import Awaiting, Details, Failure
from conversations.marks.actions import mark_unseen
from conversations.models import Entry, Message, Run, Task
from conversations.state import open_cards
from conversations.statuses import (
    MODEL_CALLS,
    UNSETTLED,
    CardStatus,
    Command,
    EntryKind,
    EntryStatus,
    Hold,
    RunStatus,
)
from conversations.subagents import reports as subagent_reports
from conversations.subagents import waiting
from conversations.subagents.models import Subagent
from core.errors import RefusalError
from core.prepared import prepared
from providers.exchange import Tokens
from providers.routing import choose_model
from workspaces.models import User


def start_turn(change: Change, message: Message) -> Run:
    """Put the message on the timeline of an idle conversation, and start a run on it."""
    run = Run(starter=message.author, model=message.model, effort=message.effort)
    if message.command:
        run.command, run.argument = message.command, argument_of(message.text)
    if message.automation:
        run.permissions = message.automation["permissions"]
    _start_run(change, run)
    queue.deliver(change, message)
    if run.command == Command.CLEAR:  # It needs no model, and so no worker.
        change.move(run, RunStatus.RUNNING)
        memory.measure(change, change.add(EntryKind.CLEAR))
        change.edit(editable=None)
        end_run(change, run, RunStatus.COMPLETED)
    return run


def start_next(change: Change) -> None:
    """If the conversation is idle, take up its next message, or else the tasks that have ended."""
    conversation = change.conversation
    if change.run is None and change.queue and not (conversation.paused or conversation.frozen):
        start_turn(change, change.queue[0])
    if change.run is None and conversation.tasks["untold"]:
        if task := reports.next_waker(change):
            run = Run(starter=task.starter, model=conversation.model, effort=conversation.effort)
            run.interjections = int(_others_spoke_since(task))
            run.permissions = _own_mode_behind(task)
            _start_run(change, run)
        reports.deliver(change)


def retry_run(*, run: Run, user: User, model: str = "", effort: str = "") -> Run:
    """Go at a failed run's message again. Steps that finished stand, so nothing runs twice."""
    with changing(run.conversation_id) as change:
        board.admit(change)
        failed = list(run.entries.filter(status=EntryStatus.FAILED, superseded=False))
        newest = change.conversation.entries.exclude(kind=EntryKind.TASK).order_by("number").last()
        if newest not in failed or newest.kind != EntryKind.OUTCOME:
            message = "Only the newest turn can be tried again, once it has failed."
            raise RefusalError("not_retryable", message, status=409)
        for entry in failed:
            if entry.kind != EntryKind.TOOL:
                change.update(entry, superseded=True)
        chosen = choose_model(asked=model, last_used=run.model)
        again = Run(starter=user, model=chosen.name, effort=effort or run.effort)
        again.command, again.argument = run.command, run.argument
        again.permissions = run.permissions
        again.interjections = run.interjections + (user.pk != run.starter_id)
        _start_run(change, again)
        return again


def stop_run(run: Run) -> None:
    """Stop this run and no other. A run that has already ended is left as it is."""
    with changing(run.conversation_id, even_frozen=True) as change:
        if change.run and change.run.pk == run.pk:
            stop_active_run(change, change.run)


def stop_active_run(change: Change, run: Run) -> None:
    if run.parked:
        folder.give_up(change, run)
    if run.status == RunStatus.WAITING and not run.awaiting:
        for card in open_cards(run):
            close_card(change, card, CardStatus.CLEARED, None)
        queue.deliver_steers(change, EntryStatus.CANCELLED)
    if run.status != RunStatus.STOPPING:
        queue.release_steers(change)
        change.edit(paused=Hold.STOPPED)
        change.move(run, RunStatus.STOPPING)
    _stop_subagents(change)
    if run.awaiting:
        end_run(change, run, RunStatus.STOPPED)
    elif Run.objects.filter(pk=run.pk, lease_until__gt=Now()).exists():
        change.afterwards(workers.tell_holder, run.pk, workers.Hint.STOP)
    elif _is_recording(change, run) or run.entries.filter(status=EntryStatus.RUNNING).exists():
        change.afterwards(workers.wake, run.pk)  # Only a worker can end its command or diff.
    else:
        end_run(change, run, RunStatus.STOPPED)


def stop_subagent(change: Change, conversation_id: UUID, how: str) -> None:
    """`how` completes “It was stopped”. One that is not at work is left as it is."""
    with changing_child(change, conversation_id) as child:
        if child.run and child.run.status != RunStatus.STOPPING:
            Subagent.objects.filter(pk=conversation_id).update(report=how)
            stop_active_run(child, child.run)


def complete_run(change: Change, run: Run) -> None:
    """The agent has said its last word, unless it has yet to hear from or of a subagent."""
    if waiting.has_loose_ends(change):
        waiting.park(change, run)
    elif not (change.parent and change.queue):  # A steer cannot wait for a subagent's next turn.
        end_run(change, run, RunStatus.COMPLETED)


def review_wait(change: Change, run: Run) -> None:
    """Let a run that waits for its subagents go on, or end, if it now can."""
    if not (run.awaiting and run.awaiting["ending"]):
        waiting.review(change, run)
    elif not change.conversation.delegated["active"]:
        end_run(change, run, RunStatus(run.awaiting["ending"]), run.awaiting["error"])


def end_run(change: Change, run: Run, status: RunStatus, error: Failure | None = None) -> None:
    """End the active run, and start the next message in Up next unless that is paused."""
    _stop_subagents(change)
    if change.conversation.delegated["active"]:  # Their commands and files are part of the turn.
        return waiting.park(change, run, Awaiting(ending=status, error=error))
    if run.awaiting:
        change.update(run, awaiting=None, parked=False)
    for entry in _unsettled(run.pk):
        change.settle(entry, _status_when_cut_short(entry, status))
    subagent_reports.deliver(change, ending=True)
    if change.parent:
        for message in list(change.queue):
            queue.deliver(change, message, EntryStatus.CANCELLED)
    details = Details(model=run.model, interruptions=run.interruptions)
    for usage in _last_usage(run.pk):
        details["usage"] = usage
    if run.command:
        details["command"] = run.command
    if error:
        details["error"] = error
        change.edit(paused=Hold.COMMAND_FAILED if run.command else Hold.FAILED)
    change.add(EntryKind.OUTCOME, status=status, details=details | _file_changes(run))
    folder.give_up(change, run)
    now = timezone.now()
    change.move(run, status, error=error, retry=None, lease_until=None, ended_at=now)
    change.edit(active_at=now)
    if change.conversation.listed and not (run.command or change.parent):
        mark_unseen(change, run)
        milestones.reach(change, f"run.{status}", run={"id": run.pk, "error": error})
    queue.release_steers(change)
    start_next(change)


@prepared
def _unsettled(run: UUID) -> QuerySet[Entry]:
    return Entry.objects.filter(run=run, status__in=UNSETTLED).order_by("number")


@prepared
def _last_usage(run: UUID) -> QuerySet[Entry, Tokens]:
    measured = Entry.objects.filter(run=run, details__has_key="usage").order_by("-number")
    return measured.values_list("details__usage", flat=True)[:1]


def _others_spoke_since(task: Task) -> bool:
    """The turn that a task starts goes on from what was said last, and its starter may be away."""
    since = Entry.objects.filter(conversation=task.conversation_id, number__gte=task.number)
    theirs = ~Q(starter=task.starter_id) | Q(interjections__gt=0)
    return Run.objects.filter(theirs, pk__in=since.values("run")).exists()


def _own_mode_behind(task: Task) -> str:
    """The turn that a task starts keeps the mode of the automation whose turn began that task."""
    call = Entry.objects.filter(conversation=task.conversation_id, number=task.number)
    return call.values_list("run__permissions", flat=True).first() or ""


def _stop_subagents(change: Change) -> None:
    if change.conversation.delegated["active"]:
        for pk in change.conversation.subagents.filter(ended_at=None).values_list("pk", flat=True):
            stop_subagent(change, pk, "with the turn")


def _is_recording(change: Change, run: Run) -> bool:
    recording = change.turn.recording or {}
    if "writers" in recording:
        return str(run.pk) in recording["writers"]
    return bool(recording.get("start"))


def _file_changes(run: Run) -> Details:
    if not run.recording:
        return {}
    if problem := run.recording["problem"]:
        return {"unrecorded": problem}
    summary = run.recording["summary"]
    return {"changes": summary} if summary and summary["files"] else {}


def _start_run(change: Change, run: Run) -> None:
    change.edit(model=run.model, effort=run.effort, active_at=timezone.now(), paused="")
    run.conversation = change.conversation
    run.save(force_insert=True)
    change.run = run
    change.afterwards(workers.wake, run.pk)


def _status_when_cut_short(entry: Entry, ending: RunStatus) -> EntryStatus:
    if entry.status == EntryStatus.RUNNING and "awaits" not in entry.details:
        return EntryStatus.UNKNOWN
    if entry.kind in MODEL_CALLS and ending == RunStatus.FAILED:
        return EntryStatus.FAILED
    return EntryStatus.STOPPED
