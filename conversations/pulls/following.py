"""Rereads each pull request when it is due: by the clock, or because a webhook hinted."""

import time
from contextlib import suppress
from datetime import timedelta

from asgiref.sync import async_to_sync
from django.utils import timezone

from conversations.changes import changing
from conversations.models import Conversation
from conversations.pulls import actions, records
from conversations.pulls.models import OPEN, PullRequest, PullState
from workspaces.github.models import Repository
from workspaces.models import Project

POLLED = timedelta(minutes=1)
HINTED = timedelta(minutes=5)  # GitHub never resends a webhook that was lost.
CLOSED = timedelta(hours=6)
TRUST_IN_WEBHOOKS = timedelta(days=1)
ROUND_SECONDS = 15


def hint(repository: Repository, **which: int) -> bool:
    """Make its pull requests due now, and return whether there are any."""
    unmerged = repository.pulls.filter(**which).exclude(state=PullState.MERGED)
    return bool(unmerged.update(check_at=timezone.now()))


def reread_due() -> None:
    """One at a time, as GitHub asks. Each is claimed first, so any number of workers may look."""
    deadline = time.monotonic() + ROUND_SECONDS
    followed = PullRequest.objects.filter(conversation__deleted_at=None).order_by("check_at")
    while time.monotonic() < deadline:
        now = timezone.now()
        if not (pull := followed.filter(check_at__lte=now).select_related("repository").first()):
            return
        unclaimed = PullRequest.objects.filter(pk=pull.pk, check_at=pull.check_at)
        if unclaimed.update(check_at=None if pull.state == PullState.MERGED else now + _rest(pull)):
            with suppress(Conversation.DoesNotExist):
                async_to_sync(actions.reread)(pull)


def forget(project: Project) -> None:
    pulls = PullRequest.objects.filter(repository__project=project).order_by("conversation")
    for conversation_id in pulls.values_list("conversation", flat=True):
        with changing(conversation_id, even_frozen=True) as change:
            records.unlink(change)


def _rest(pull: PullRequest) -> timedelta:
    if pull.state not in OPEN:
        return CLOSED
    heard = pull.repository.heard_at
    return HINTED if heard and heard > timezone.now() - TRUST_IN_WEBHOOKS else POLLED
