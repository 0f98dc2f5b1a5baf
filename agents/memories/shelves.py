"""Who sees which memories. A shelf holds those of one person, one project or one workspace."""

from typing import NamedTuple
from uuid import UUID, uuid5

from django.db.models import QuerySet

from agents.memories.models import SavedMemory, Scope
from conversations.models import Conversation
from conversations.visibility import ANY_MEMBER, common_reader
from workspaces.access import projects_of, workspaces_of
from workspaces.models import Project, User


class Shelf(NamedTuple):
    scope: Scope
    workspace: UUID
    holder: UUID  # The person, the project or the workspace.
    private: bool  # One person sees it, and otherwise every member does.

    @property
    def key(self) -> UUID:
        return uuid5(self.workspace, str(self.holder))


def personal_shelf(workspace: UUID, user: UUID) -> Shelf:
    return Shelf(Scope.PERSONAL, workspace, user, private=True)


def project_shelf(project: Project) -> Shelf:
    return Shelf(Scope.PROJECT, project.workspace_id, project.pk, private=not project.open)


def workspace_shelf(workspace: UUID) -> Shelf:
    return Shelf(Scope.WORKSPACE, workspace, workspace, private=False)


def shelves_in(conversation: Conversation) -> list[Shelf]:
    """Return those that the agent uses in a conversation, the narrowest first."""
    reader, project = common_reader(conversation), conversation.root.project
    shelves = [] if reader == ANY_MEMBER else [personal_shelf(conversation.workspace_id, reader)]
    if project and not project.deleted_at and (project.open or project.creator_id == reader):
        shelves.append(project_shelf(project))
    return [*shelves, workspace_shelf(conversation.workspace_id)]


def shelves_of(user: User, workspace: UUID | None = None) -> list[Shelf]:
    """Return those that a person reads and changes, in one workspace or in all of theirs."""
    workspaces = [each.pk for each in workspaces_of(user) if workspace in (None, each.pk)]
    projects = projects_of(user).filter(workspace__in=workspaces)
    return [
        *(personal_shelf(each, user.pk) for each in workspaces),
        *map(project_shelf, projects),
        *map(workspace_shelf, workspaces),
    ]


def on(shelves: list[Shelf]) -> QuerySet[SavedMemory]:
    return SavedMemory.objects.filter(shelf__in=[each.key for each in shelves])


def shelf_of(memory: SavedMemory, shelves: list[Shelf]) -> Shelf:
    return next(each for each in shelves if each.key == memory.shelf)
