"""Erases what is marked as purged.

Rows say where the files are, so files go first and the marked row last. Every step is safe to
repeat, and the next sweep finishes what a killed worker began.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from uuid import UUID

from asgiref.sync import async_to_sync
from django.db import connection

from agents.models import Prompt
from artifacts import discarding
from conversations.models import Conversation, Run, Task
from conversations.statuses import EntryKind
from core.errors import RefusalError
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import RefusedError
from workspaces import idempotency
from workspaces.models import Project

logger = logging.getLogger(__name__)

Marked = TypeVar("Marked", Conversation, Project)

LOCK = 0x7075726765
BATCH = 500


def finish_purges() -> None:
    """Erase all that can be. What still has work to wind up is left for the next sweep."""
    with _alone() as alone:
        while alone and _one_round():
            pass


def _one_round() -> int:
    busy = Run.objects.filter(ended_at=None).values("conversation")
    quiet = Conversation.objects.filter(purged_at__isnull=False, tasks__unfinished=0)
    erased = sum(_attempt(_erase_conversation, each) for each in quiet.exclude(pk__in=busy))
    emptied = Project.objects.filter(
        deleted_at__isnull=False, purged_at__isnull=False, conversations=None
    )
    return erased + sum(_attempt(_erase_project, each) for each in emptied)


def _attempt(erase: Callable[[Marked], None], marked: Marked) -> bool:
    """One that cannot be erased must not hold up the others."""
    try:
        erase(marked)
    except (RefusalError, RefusedError, OSError) as error:
        logger.warning("The purge of %s will be tried again: %s", marked.pk, error)
        return False
    return True


@contextmanager
def _alone() -> Iterator[bool]:
    """Two at once could each leave shared content to the other. The lock ends with its process."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [LOCK])
        (alone,) = cursor.fetchone()
        try:
            yield alone
        finally:
            if alone:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK])


def _erase_conversation(conversation: Conversation) -> None:
    own = Sandbox(str(conversation.pk))
    async_to_sync(own.erase)(keep=_wanted_logs(conversation.pk, conversation))
    _erase_logs_elsewhere(conversation)
    discarding.discard_artifacts(conversation)
    discarding.discard_attachments(conversation)
    while batch := list(conversation.entries.values_list("pk", flat=True)[:BATCH]):
        conversation.entries.filter(pk__in=batch).only("pk", "conversation").delete()
    _erase_row(conversation)


def _erase_project(project: Project) -> None:
    # No log is kept: without the project, its secrets could not be taken out of one.
    async_to_sync(Sandbox(str(project.pk)).erase)(keep=())
    about_it = Prompt.objects.filter(instructions__contains=f"# Project: {project.name}\n")
    in_use = Run.objects.filter(prompt__in=about_it.values("pk")).values("prompt")
    about_it.exclude(pk__in=in_use).delete()
    _erase_row(project)


def _erase_row(row: Conversation | Project) -> None:
    idempotency.forget_answers(about=row.pk)
    row.delete()


def _erase_logs_elsewhere(conversation: Conversation) -> None:
    """They are in the projects that it has been in, and with whatever it was forked from."""
    calls = conversation.entries.filter(kind=EntryKind.TOOL, run__isnull=False)
    commands = calls.filter(blocks__0__name="bash").only("conversation", "run", "number")
    own = {call.job for call in commands}
    jobs = defaultdict[UUID, set[str]](set)
    for project in filter(None, [conversation.project_id, *conversation.former_projects]):
        jobs[UUID(str(project))] |= own
    for key, job in conversation.task_set.values_list("sandbox_key", "job"):
        jobs[key].add(job)
    for key in jobs.keys() - {conversation.pk}:
        unwanted = jobs[key] - _wanted_logs(key, conversation)
        async_to_sync(Sandbox(str(key)).erase_logs)(unwanted)


def _wanted_logs(key: UUID, but_for: Conversation) -> set[str]:
    """Return the tasks in a sandbox that other conversations show, such as its forks."""
    tasks = Task.objects.filter(sandbox_key=key).exclude(conversation=but_for)
    return set(tasks.values_list("job", flat=True))
