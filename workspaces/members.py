"""Who is in a workspace, and in which role. Changes take turns, so an owner always remains.

With `for_site`, a site admin acts in Django admin, and counts as an owner.
"""

from django.db import transaction
from django.db.models import QuerySet

from core.api import NOT_FOUND
from core.errors import RefusalError
from workspaces.audit import record
from workspaces.models import AuditAction, Invitation, Member, User, Workspace

Role = Member.Role
# The roles that each role may give, and take away.
GRANTS: dict[str, list[str]] = {
    Role.OWNER: [Role.OWNER, Role.ADMIN, Role.MEMBER],
    Role.ADMIN: [Role.ADMIN, Role.MEMBER],
    Role.MEMBER: [],
}


def lock_members(workspace: Workspace) -> None:
    """Keep the workspace's members and invitations as they are until the transaction ends."""
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)


def check_grants(by: User, workspace: Workspace, *roles: str) -> None:
    """Refuse unless the person may give and take away these roles. Call it under the lock."""
    if (own := workspace.members.filter(user=by).first()) is None:
        raise NOT_FOUND.again()
    if not GRANTS[own.role]:
        message = "Only an admin of this workspace can manage its members."
        raise RefusalError("permission_denied", message, status=403)
    if not set(roles) <= set(GRANTS[own.role]):
        message = "Only an owner can make, change or remove an owner."
        raise RefusalError("owners_only", message, status=403)


@transaction.atomic
def add_member(*, workspace: Workspace, user: User, role: str, by: User | None) -> None:
    """Add the person. One who is a member already keeps their role."""
    _check_is_a_person(user)
    lock_members(workspace)
    member, added = workspace.members.get_or_create(user=user, defaults={"role": role})
    workspace.invitations.filter(email=user.email).delete()
    if added:
        _record(AuditAction.MEMBER_ADDED, member, by)


@transaction.atomic
def change_role(*, member: Member, role: str, by: User, for_site: bool = False) -> Member:
    member = _locked(member)
    if not for_site:
        check_grants(by, member.workspace, member.role, role)
    if role != member.role:
        _check_is_a_person(member.user)
        _check_an_owner_remains(member)
        was, member.role = member.role, role
        member.save(update_fields=["role"])
        _record(AuditAction.MEMBER_CHANGED, member, by, was=was)
        withdraw(_invitations_from(member).exclude(role__in=GRANTS[role]), by=by)
    return member


@transaction.atomic
def end_membership(*, member: Member, by: User, for_site: bool = False) -> None:
    """Remove the row. `cubeplex.removal` calls this, and also stops the person's work."""
    member = _locked(member)
    if not for_site and by.pk != member.user_id:
        check_grants(by, member.workspace, member.role)
    _check_an_owner_remains(member)
    _record(AuditAction.MEMBER_REMOVED, member, by)
    withdraw(_invitations_from(member), by=by)  # They have seen those links.
    member.delete()


def withdraw(invitations: QuerySet[Invitation], *, by: User) -> None:
    for each in invitations:
        action = AuditAction.INVITATION_REVOKED
        record(action, by=by, workspace_id=each.workspace_id, target=each, email=each.email)
        each.delete()


def _locked(member: Member) -> Member:
    lock_members(member.workspace)
    fresh = Member.objects.select_related("user", "workspace").filter(pk=member.pk).first()
    if fresh is None:
        raise NOT_FOUND.again()
    return fresh


def _check_is_a_person(user: User) -> None:
    if user.service_of_id:
        message = f"{user.name} is a service. It stays a plain member of its own workspace."
        raise RefusalError("invalid", message)


def _check_an_owner_remains(leaving: Member) -> None:
    owners = leaving.workspace.members.filter(role=Role.OWNER, user__is_active=True)
    if leaving.role == Role.OWNER and not owners.exclude(pk=leaving.pk).exists():
        message = f"{leaving.workspace} needs an owner. Make somebody else its owner first."
        raise RefusalError("last_owner", message, status=409)


def _invitations_from(member: Member) -> QuerySet[Invitation]:
    return member.workspace.invitations.filter(inviter=member.user)


def _record(action: AuditAction, member: Member, by: User | None, **details: object) -> None:
    details |= {"email": member.user.email, "role": member.role}
    record(action, by=by, workspace_id=member.workspace_id, target=member.user, **details)
