"""Adds people and puts them in workspaces."""

from django.db import transaction

from workspaces.models import Member, User, Workspace


@transaction.atomic
def add_person(*, email: str, name: str = "", password: str = "", site_admin: bool = False) -> User:
    """Create the person, or update them with whatever is given."""
    email = email.strip().lower()
    user, created = User.objects.get_or_create(email=email, defaults={"name": email.split("@")[0]})
    if created or password:
        user.set_password(password or None)
    user.name = name or user.name
    user.site_admin |= site_admin
    user.full_clean()
    user.save()
    return user


@transaction.atomic
def join_workspace(*, user: User, name: str) -> Workspace:
    """Add the person to the workspace of that name. Whoever causes it to be made owns it."""
    if workspace := Workspace.objects.filter(name=name).order_by("created_at").first():
        Member.objects.get_or_create(workspace=workspace, user=user)
        return workspace
    workspace = Workspace(name=name)
    workspace.full_clean()
    workspace.save()
    Member.objects.create(workspace=workspace, user=user, role=Member.Role.OWNER)
    return workspace


def join_some_workspace(user: User) -> None:
    """Put a person who is in no workspace in the oldest, so that they have somewhere to chat."""
    if not user.memberships.exists():
        oldest = Workspace.objects.order_by("created_at").values_list("name", flat=True).first()
        join_workspace(user=user, name=oldest or "Main")
