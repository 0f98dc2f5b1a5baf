"""Adds people and workspaces, and changes passwords."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from core.errors import RefusalError
from workspaces.access import may_create_workspaces
from workspaces.audit import auditing
from workspaces.members import add_member
from workspaces.models import Member, User, Workspace


def hash_password(password: str) -> str:
    """Check a new password and hash it. Call it before any transaction, which may not idle."""
    validate_password(password)
    return make_password(password)


def add_person(*, email: str, name: str = "", hashed: str = "", site_admin: bool = False) -> User:
    """Create the person, or update them with whatever is given."""
    email = email.strip().lower()
    new = {"name": email.split("@")[0], "password": make_password(None)}
    with auditing(User.objects.filter(email=email), by=None):
        user, _ = User.objects.get_or_create(email=email, defaults=new)
        user.name, user.password = name or user.name, hashed or user.password
        user.site_admin |= site_admin
        user.full_clean()
        user.save()
    return user


def change_password(*, user: User, password: str) -> None:
    user.password = hash_password(password)
    with auditing(User.objects.filter(pk=user.pk), by=user):
        user.save(update_fields=["password"])


def create_workspace(*, owner: User, name: str, **fields: str) -> Workspace:
    if not may_create_workspaces(owner):
        message = "Only a site admin, or an admin of a workspace, can create another."
        raise RefusalError("permission_denied", message, status=403)
    return _found(Workspace(name=name, **fields), owner, by=owner)


def join_workspace(*, user: User, name: str, by: User | None = None) -> Workspace:
    """Add the person to the workspace of that name. Whoever causes it to be made owns it."""
    if workspace := Workspace.objects.filter(name=name).order_by("created_at").first():
        add_member(workspace=workspace, user=user, role=Member.Role.MEMBER, by=by)
        return workspace
    return _found(Workspace(name=name), user, by=by)


def join_some_workspace(user: User, *, by: User | None = None) -> None:
    """Put a person who is in no workspace in the oldest, so that they have somewhere to chat."""
    if not user.memberships.exists():
        oldest = Workspace.objects.order_by("created_at").values_list("name", flat=True).first()
        join_workspace(user=user, name=oldest or "Main", by=by)


@transaction.atomic
def _found(workspace: Workspace, owner: User, *, by: User | None) -> Workspace:
    workspace.full_clean()
    with auditing(Workspace.objects.filter(pk=workspace.pk), by=by):
        workspace.save()
    add_member(workspace=workspace, user=owner, role=Member.Role.OWNER, by=by)
    return workspace
