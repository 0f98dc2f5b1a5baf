"""Archives, deletes and restores a conversation. Both stop its work, and keep its rows."""

from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils import timezone

from conversations import board
from conversations.background.actions import stop_work
from conversations.changes import Change, changing
from conversations.models import Conversation
from conversations.placing import check_place
from conversations.shares.actions import revoke_all
from conversations.statuses import ConversationStatus, Hold
from conversations.visibility import visible_to
from core.errors import RefusalError
from workspaces import audit
from workspaces.access import MANAGERS
from workspaces.models import AuditAction, User


def tidied_by(user: User) -> QuerySet[Conversation]:
    """Return those that the person may archive, take out of the archive and delete."""
    manages = user.memberships.filter(workspace=OuterRef("workspace"), role__in=MANAGERS)
    return visible_to(user).filter(Q(creator=user) | Exists(manages))


def set_archived(*, conversation: Conversation, user: User, archived: bool) -> None:
    with changing(conversation.pk, even_frozen=True) as change:
        check_tidies(user, conversation.pk)
        if archived and not change.conversation.archived_at:
            archive(change, by=user)
        elif change.conversation.archived_at and not archived:
            change.edit(archived_at=None)


def archive(change: Change, *, by: User) -> None:
    board.move(change, ConversationStatus.ARCHIVED)
    stop_work(change, by=by)


def delete_conversation(*, conversation: Conversation, user: User, keep_shares: bool) -> None:
    with changing(conversation.pk, even_frozen=True) as change:
        check_tidies(user, conversation.pk)
        delete(change, by=user, keep_shares=keep_shares)


def delete(change: Change, *, by: User, keep_shares: bool, at: datetime | None = None) -> None:
    """Up next is kept, but paused, so that a restore starts nothing."""
    conversation = change.conversation
    if not keep_shares:
        revoke_all(conversation, by=by)
    if conversation.deleted_at:
        return
    change.edit(deleted_at=at or timezone.now())
    stop_work(change, by=by)
    if change.queue and not conversation.paused:
        change.edit(paused=Hold.STOPPED)
    record(AuditAction.DELETED, conversation, by)


def restore_conversation(*, conversation: Conversation, by: User) -> None:
    """A site admin's restore. A deleted one goes back to where it was, even to the archive."""
    with changing(conversation.pk, even_frozen=True) as change:
        conversation = change.conversation
        if conversation.purged_at:
            raise RefusalError("purged", "What is being purged cannot be restored.", status=409)
        if conversation.deleted_at:
            _check_way_back(conversation)
            change.edit(deleted_at=None)
        elif conversation.archived_at:
            change.edit(archived_at=None)
        else:
            raise RefusalError("not_deleted", "It is neither deleted nor archived.", status=409)
        record(AuditAction.RESTORED, conversation, by)


def record(action: AuditAction, conversation: Conversation, by: User) -> None:
    audit.record(action, by=by, workspace_id=conversation.workspace_id, target=conversation)


def check_tidies(user: User, conversation_id: UUID) -> None:
    if tidied_by(user).filter(pk=conversation_id).exists():
        return
    if not visible_to(user).filter(pk=conversation_id).exists():
        raise Http404
    sentence = "Only its creator or a workspace admin can archive, restore or delete it."
    raise RefusalError("not_yours", sentence, status=403)


def _check_way_back(conversation: Conversation) -> None:
    try:
        check_place(conversation)
    except Http404:
        removed = conversation.project and conversation.project.deleted_at
        sentence = (
            "Its project has been removed. Restore the project first."
            if removed
            else "Its project has become personal. Its creator must open it again first."
        )
        raise RefusalError("no_way_back", sentence, status=409) from None
