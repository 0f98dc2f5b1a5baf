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
from django.db import connection, transaction
from django.db.models import QuerySet

from agents.models import Prompt
from artifacts import discarding
from conversations.models import Conversation, Entry, Run, Task
from conversations.statuses import EntryKind
from core.database import OUTAGES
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
    except OUTAGES:
        raise
    except Exception:
        logger.exception("The purge of %s failed, and will be tried again", marked.pk)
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
    for key in [conversation.pk, *conversation.checkouts.values_list("pk", flat=True)]:
        async_to_sync(Sandbox(str(key)).erase)(keep=_wanted_logs(key, conversation))
    _erase_logs_elsewhere(conversation)
    discarding.discard_artifacts(conversation)
    discarding.discard_attachments(conversation)
    entries = _all_entries(conversation)
    while batch := list(entries.values_list("pk", flat=True)[:BATCH]):
        entries.filter(pk__in=batch).only("pk", "conversation").delete()
    _erase_row(conversation, projects=conversation.former_projects)


def _all_entries(conversation: Conversation) -> QuerySet[Entry]:
    """Return its entries and those of its subagents."""
    children = conversation.children.values_list("pk", flat=True)
    return Entry.objects.filter(conversation__in=[conversation.pk, *children])


def _erase_project(project: Project) -> None:
    # No log is kept: without the project, its secrets could not be taken out of one.
    for key in [project.pk, *project.checkouts.values_list("pk", flat=True)]:
        async_to_sync(Sandbox(str(key)).erase)(keep=())
    _erase_row(project, projects=[project.pk])


@transaction.atomic
def _erase_row(row: Conversation | Project, *, projects: list[UUID]) -> None:
    idempotency.forget_answers(about=row.pk)
    row.delete()
    _erase_prompts(projects)


def _erase_prompts(projects: list[UUID]) -> None:
    """A purged project's instructions stay only while a conversation that left it has a trace."""
    theirs = Prompt.objects.filter(project_id__in=projects)
    orphans = theirs.exclude(project_id__in=Project.objects.values("pk"))
    if digests := set(orphans.values_list("pk", flat=True)):
        in_use = Run.objects.filter(prompt__in=digests).values_list("prompt", flat=True)
        Prompt.objects.filter(pk__in=digests - set(in_use.distinct())).delete()


def _erase_logs_elsewhere(conversation: Conversation) -> None:
    """They are in the projects that it has been in, and with whatever it was forked from."""
    calls = _all_entries(conversation).filter(kind=EntryKind.TOOL, run__isnull=False)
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
