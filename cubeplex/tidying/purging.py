"""Marks conversations and projects as purged, which is final. A worker does the `erasing`."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from conversations import tidying
from conversations.changes import Change, changing
from conversations.models import Conversation
from conversations.visibility import visible_to
from core import jobs
from core.errors import RefusalError
from cubeplex.tidying import projects
from workspaces.models import AuditAction, Project, SitePolicy, User


def purged_by(user: User) -> QuerySet[Conversation]:
    """Return those that the person may delete for good from the archive."""
    theirs = visible_to(user).filter(creator=user, archived_at__isnull=False)
    return theirs.none() if _is_reserved_from(user) else theirs


def check_may_purge(user: User) -> None:
    if _is_reserved_from(user):
        sentence = "On this site, only a site admin can delete a conversation for good."
        raise RefusalError("purge_reserved", sentence, status=403)


def purge_archived(*, conversation: Conversation, user: User) -> None:
    check_may_purge(user)
    with changing(conversation.pk, even_frozen=True) as change:
        if change.conversation.creator_id != user.pk:
            sentence = "Only its creator can delete a conversation for good."
            raise RefusalError("not_yours", sentence, status=403)
        if change.conversation.archived_at is None:
            sentence = "Only an archived conversation can be deleted for good. Archive it first."
            raise RefusalError("not_archived", sentence, status=409)
        _mark(change, user)


def purge_conversation(*, conversation: Conversation, by: User) -> None:
    """A site admin's purge, of a conversation in any state."""
    with changing(conversation.pk, even_frozen=True) as change:
        _mark(change, by)


@transaction.atomic
def purge_project(*, project: Project, by: User) -> None:
    projects.remove(project, by=by, keep_shares=False)
    if Project.objects.filter(pk=project.pk, purged_at=None).update(purged_at=timezone.now()):
        for conversation in project.conversations.filter(purged_at=None).only("pk", "project"):
            purge_conversation(conversation=conversation, by=by)
        projects.record(AuditAction.PURGED, project, by)
        transaction.on_commit(_wake)


def _is_reserved_from(user: User) -> bool:
    return not user.is_staff and SitePolicy.current().purge_reserved


def _mark(change: Change, by: User) -> None:
    if change.conversation.purged_at is None:
        tidying.delete(change, by=by, keep_shares=False)
        change.edit(purged_at=timezone.now())
        tidying.record(AuditAction.PURGED, change.conversation, by)
        change.afterwards(_wake)


def _wake() -> None:
    jobs.wake("cubeplex.finish_purges")
