"""Makes and revokes share links, and says who may read one."""

from itertools import islice
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import F, Q, QuerySet

from conversations.changes import changing, check_changeable
from conversations.models import Conversation
from conversations.private import check_confirmed
from conversations.shares.models import Share, SharePage
from conversations.shares.snapshots import shared_entries
from conversations.visibility import visible_to
from core.errors import RefusalError
from workspaces import audit
from workspaces.access import manages
from workspaces.models import AuditAction, SitePolicy, User

MOST_LINKS = 20
PAGE = 50


@transaction.atomic
def make_share(
    *,
    conversation: Conversation,
    by: User,
    public: bool = False,
    detailed: bool = False,
    confirm_private: bool = False,
) -> Share:
    check_changeable(conversation)
    _check(conversation, by, public)
    check_confirmed(conversation, confirmed=confirm_private)
    share = Share(conversation=conversation, maker=by, public=public, detailed=detailed)
    _take_snapshot(share)
    # Locked only now, so that a long copy holds up no run. A delete still cannot miss the link.
    with changing(conversation.pk):
        _check_room(conversation)
        share.save(force_insert=True)
        _record(AuditAction.SHARED, share, by)
    return share


def revoke_share(*, share: Share, by: User) -> None:
    if not may_revoke(share.conversation, by):
        message = "Only its creator or a workspace admin can revoke a conversation's links."
        raise RefusalError("not_yours", message, status=403)
    revoke(Share.objects.filter(pk=share.pk), by=by)


def revoke_all(conversation: Conversation, *, by: User | None) -> None:
    revoke(conversation.shares.all(), by=by)


@transaction.atomic
def revoke(shares: QuerySet[Share], *, by: User | None) -> int:
    """End these links, and erase their snapshots. The caller has checked that `by` may."""
    locked = list(shares.select_related("conversation").select_for_update(of=["self"]))
    for share in locked:
        _record(AuditAction.UNSHARED, share, by)
        share.delete()
    return len(locked)


def may_share(conversation: Conversation, user: User) -> bool:
    return user.pk == conversation.creator_id


def may_revoke(conversation: Conversation, user: User) -> bool:
    return may_share(conversation, user) or manages(user, conversation.workspace)


def known_to(user: User) -> QuerySet[Share]:
    """Return the person's own links, those of deleted conversations too, and those they can see."""
    return Share.objects.filter(Q(maker=user) | Q(conversation__in=visible_to(user).values("pk")))


def open_share(share_id: UUID, reader: User | AnonymousUser) -> Share:
    """A link works only while its maker is an active member of the conversation's workspace."""
    standing = Share.objects.filter(
        maker__is_active=True, maker__memberships__workspace=F("conversation__workspace")
    )
    if (share := standing.filter(pk=share_id).first()) is None:
        raise RefusalError("not_found", "This link was revoked, or never existed.", status=404)
    if not reader.is_authenticated and not (share.public and SitePolicy.current().public_shares):
        raise RefusalError("not_authenticated", "Sign in to read this conversation.", status=401)
    return share


def record_reading(share: Share, reader: User | AnonymousUser, *, page: int) -> None:
    """A site admin can find every link in Django admin, without having been given it."""
    if isinstance(reader, User) and reader.is_staff and reader.pk != share.maker_id:
        conversation = share.conversation
        audit.record(
            AuditAction.READ,
            by=reader,
            workspace_id=conversation.workspace_id,
            target=conversation,
            view="share link",
            page=page,
        )


def _check(conversation: Conversation, by: User, public: bool) -> None:
    if not may_share(conversation, by):
        raise RefusalError("not_yours", "Only its creator can share a conversation.", status=403)
    if public and not SitePolicy.current().public_shares:
        message = "This site allows only links for signed-in people. A site admin can change that."
        raise RefusalError("public_shares_off", message, status=403)
    _check_room(conversation)


def _check_room(conversation: Conversation) -> None:
    if conversation.shares.count() >= MOST_LINKS:
        message = f"A conversation can have {MOST_LINKS} links. Revoke one first."
        raise RefusalError("too_many_links", message, status=409)


def _take_snapshot(share: Share) -> None:
    """One query reads it all, so it is of one moment. Foreign keys are checked at commit."""
    redact = share.conversation.sandbox.redact
    share.title = redact(share.conversation.title)[:200]
    entries = shared_entries(share, redact)
    while page := list(islice(entries, PAGE)):
        share.length += 1
        SharePage.objects.create(share_id=share.pk, number=share.length, entries=page)
    if not share.length:
        raise RefusalError("empty", "There is nothing to share yet.", status=409)


def _record(action: AuditAction, share: Share, by: User | None) -> None:
    conversation = share.conversation
    audit.record(
        action,
        by=by,
        workspace_id=conversation.workspace_id,
        target=conversation,
        link=share.pk,
        public=share.public,
    )
