"""Who may see and change what at the level of sites and workspaces."""

from typing import cast
from uuid import UUID

from django.db.models import F, Q, QuerySet
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from core.errors import RefusalError
from workspaces.models import Member, Project, Token, User, Workspace

MANAGERS = (Member.Role.OWNER, Member.Role.ADMIN)


def person(request: Request) -> User:
    """Return who is asking. Anonymous requests never reach a view."""
    return cast(User, request.user)


def workspaces_of(user: User) -> QuerySet[Workspace]:
    """Return the person's workspaces, oldest first, each with their `role` in it."""
    theirs = Workspace.objects.filter(members__user=user).annotate(role=F("members__role"))
    return theirs.order_by("created_at")


def workspace_of(token: Token) -> Workspace:
    """Return the workspace that the token names, or else the first that its owner joined."""
    theirs = workspaces_of(token.user).order_by("members__id")  # A new one moves no token.
    named = theirs.filter(pk=token.workspace_id) if token.workspace_id else theirs
    if (workspace := named.first()) is None:
        message = "This token's owner is not in its workspace. Make another token."
        raise RefusalError("permission_denied", message, status=403)
    return workspace


def projects_of(user: User | UUID) -> QuerySet[Project]:
    """Return the projects that the person can open, and so whose sandboxes they see."""
    theirs = Project.objects.filter(Q(creator=user) | Q(open=True), workspace__members__user=user)
    return theirs.filter(deleted_at=None).select_related("workspace", "folder")


def manages(user: User, workspace: Workspace) -> bool:
    return user.memberships.filter(workspace=workspace, role__in=MANAGERS).exists()


def may_create_workspaces(user: User) -> bool:
    """An owner invites people and opens the network, so a plain member cannot make themself one."""
    return user.is_staff or user.memberships.filter(role__in=MANAGERS).exists()


def stands_in_for(user: User, creator_id: UUID, workspace: Workspace) -> bool:
    """Admins look after what a person who has left had opened to the workspace."""
    return manages(user, workspace) and not workspace.members.filter(user=creator_id).exists()


class IsSiteAdmin(BasePermission):
    message = "Only a site admin can do this."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_staff
