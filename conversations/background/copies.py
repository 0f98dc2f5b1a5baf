"""Gives a fork the finished tasks of its source. Their logs stay where they were written."""

from conversations.background.reports import recount
from conversations.changes import Change
from conversations.models import Conversation, Task


def copy_tasks(change: Change, source: Conversation) -> None:
    if not source.tasks["total"]:
        return
    fork = change.conversation
    tasks = list(source.task_set.filter(number__lte=fork.length))
    for task in tasks:
        task.pk, task.conversation, task.wakes = None, fork, False
        if task.event and task.event > fork.length:  # The fork's agent has yet to be told.
            task.event = None
    Task.objects.bulk_create(tasks)
    recount(change)
