"""Starts, stops and ends background tasks. A task's row comes first, and workers make it true."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from conversations import workers
from conversations.background.reports import recount
from conversations.changes import Change, changing
from conversations.models import Conversation, Entry, Task
from conversations.runs import start_next, stop_active_run
from conversations.statuses import RunStatus, TaskStatus
from conversations.subagents.standing import relay
from core.errors import RefusalError
from workspaces.models import User

MAX_UNFINISHED = 10


@dataclass(frozen=True)
class Order:
    """What the sandbox is to run, under which id, and in which of its boots."""

    command: str
    until: str
    seconds: int
    job: str
    boot: str


@dataclass(frozen=True)
class Outcome:
    status: TaskStatus
    exit_code: int | None = None
    reason: str = ""
    tail: str = ""


def unfinished() -> QuerySet[Task]:
    return Task.objects.filter(ended_at=None)


def has_unfinished_tasks(conversation: Conversation) -> bool:
    """Ask this of a conversation that is locked, or the answer may be out of date."""
    return bool(conversation.tasks["unfinished"])


def start_task(call: Entry, order: Order) -> Task:
    """Make the call's task. After a crash this finds the one that it made before."""
    with changing(call.conversation_id, even_frozen=True) as change:
        conversation, run = change.main.conversation, change.run
        if task := conversation.task_set.filter(job=order.job).first():
            return task
        if run is None or run.pk != call.run_id or run.status == RunStatus.STOPPING:
            raise RefusalError("stopped", "The turn was stopped first, so nothing was started.")
        if conversation.tasks["unfinished"] >= MAX_UNFINISHED:
            sentence = f"{MAX_UNFINISHED} tasks are running, which is the limit. Stop one first."
            raise RefusalError("too_many_tasks", sentence)
        task = Task.objects.create(
            conversation=conversation,
            number=relay(change, call, {"background": True}).number,
            starter_id=run.starter_id,
            sandbox_key=conversation.sandbox.key,
            project_id=conversation.project_id,
            **vars(order),
        )
        change.update(call, details=call.details | {"background": True})
        _changed(change.main)
        return task


def stop_task(task: Task, *, by: str) -> None:
    with changing(task.conversation_id, even_frozen=True) as change:
        _ask_to_stop(change, Task.objects.filter(pk=task.pk), by)


def stop_all(*, conversation: Conversation, user: User, generation: int) -> bool:
    """Stop the run and every task. This uses the generation up, so a repeat does nothing."""
    with changing(conversation.pk, even_frozen=True) as change:
        if generation != change.conversation.generation:
            return False
        stop_work(change, by=user)
        return True


def stop_work(change: Change, *, by: User) -> None:
    conversation = change.conversation
    change.edit(generation=conversation.generation + 1)
    if conversation.tasks["total"]:
        _ask_to_stop(change, conversation.task_set.all(), by.name)
    if change.run:
        stop_active_run(change, change.run)


def finish_task(task: Task, outcome: Outcome) -> None:
    """Record how it ended. Any number of workers may say so, and only the first is heard."""
    with changing(task.conversation_id, even_frozen=True) as change:
        if unfinished().filter(pk=task.pk).update(ended_at=timezone.now(), **vars(outcome)):
            recount(change)
            start_next(change)


def _ask_to_stop(change: Change, tasks: QuerySet[Task], by: str) -> None:
    tasks.filter(event=None).update(wakes=False)  # Even if it turns out to have ended by itself.
    if tasks.filter(status=TaskStatus.RUNNING).update(status=TaskStatus.STOPPING, stopped_by=by):
        _changed(change)


def _changed(change: Change) -> None:
    recount(change)
    change.afterwards(workers.tell_holder, change.conversation.pk, workers.Hint.TASKS)
