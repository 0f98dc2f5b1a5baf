"""Invites people by a link that works once. A link never changes an account that exists."""

import secrets
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.errors import RefusalError
from workspaces.audit import record
from workspaces.members import add_member, check_grants, lock_members, withdraw
from workspaces.models import AuditAction, Invitation, User, Workspace
from workspaces.people import hash_password
from workspaces.tokens import digest

LIFETIME = timedelta(days=7)
MAX_OPEN = 500


def open_invitations() -> QuerySet[Invitation]:
    live = Invitation.objects.filter(expires_at__gt=timezone.now(), inviter__is_active=True)
    return live.select_related("workspace", "inviter")


@transaction.atomic
def invite(*, workspace: Workspace, email: str, role: str, by: User) -> tuple[Invitation, str]:
    """Return the invitation and its code. It replaces an earlier one to the same address."""
    email = email.lower()
    lock_members(workspace)
    check_grants(by, workspace, role)
    if workspace.members.filter(user__email=email).exists():
        raise RefusalError("already_member", f"{email} is already a member.", status=409)
    withdraw(workspace.invitations.filter(email=email), by=by)
    if open_invitations().filter(workspace=workspace).count() >= MAX_OPEN:
        message = f"A workspace can have {MAX_OPEN} open invitations. Revoke one first."
        raise RefusalError("too_many_invitations", message, status=409)
    code = secrets.token_urlsafe(32)
    invitation = workspace.invitations.create(
        email=email,
        role=role,
        inviter=by,
        digest=digest(code),
        expires_at=timezone.now() + LIFETIME,
    )
    details = {"email": email, "role": role}
    record(AuditAction.INVITED, by=by, workspace_id=workspace.pk, target=invitation, **details)
    return invitation, code


@transaction.atomic
def revoke_invitation(invitation: Invitation, *, by: User) -> None:
    lock_members(invitation.workspace)
    check_grants(by, invitation.workspace)
    withdraw(Invitation.objects.filter(pk=invitation.pk), by=by)


def find_invitation(code: str) -> Invitation:
    if invitation := open_invitations().filter(digest=digest(code)).first():
        return invitation
    message = "This link has been used, revoked or has expired. Ask for a new one."
    raise RefusalError("not_found", message, status=404)


def has_account(invitation: Invitation) -> bool:
    return User.objects.filter(email=invitation.email).exists()


@transaction.atomic
def accept_invitation(*, code: str, user: User) -> Invitation:
    """Add a person who is signed in."""
    invitation = _locked(code)
    if user.email != invitation.email:
        raise _sign_in_first(invitation)
    add_member(workspace=invitation.workspace, user=user, role=invitation.role, by=user)
    return invitation


def accept_as_newcomer(*, code: str, name: str, password: str) -> tuple[Invitation, User]:
    """Make the account that the invitation names, and add it."""
    invitation = find_invitation(code)
    if has_account(invitation):
        raise _sign_in_first(invitation)
    user = User(email=invitation.email, name=name, password=hash_password(password))
    try:
        with transaction.atomic():
            _locked(code)
            user.save(force_insert=True)
            return accept_invitation(code=code, user=user), user
    except IntegrityError:  # Another workspace's link made the account meanwhile.
        raise _sign_in_first(invitation) from None


def _locked(code: str) -> Invitation:
    lock_members(find_invitation(code).workspace)
    return find_invitation(code)


def _sign_in_first(invitation: Invitation) -> RefusalError:
    message = f"This invitation is for {invitation.email}. Sign in with that address to accept it."
    return RefusalError("wrong_account", message, status=403)
