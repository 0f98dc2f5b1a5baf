"""Creates a conversation, and changes its title, permission mode, readers and project."""

from conversations.background.actions import has_unfinished_tasks
from conversations.changes import changing, creating
from conversations.messages import Draft, accept
from conversations.models import Conversation
from conversations.placing import check_place
from conversations.private import withhold
from conversations.shapes import State
from core.errors import RefusalError
from workspaces.access import stands_in_for
from workspaces.models import Permissions, Project, User, Workspace


def create_conversation(
    *,
    workspace: Workspace,
    creator: User,
    title: str = "",
    permissions: str = "",
    open: bool | None = None,
    project: Project | None = None,
    message: Draft | None = None,
) -> State:
    if permissions:
        _check_permissions(workspace, permissions)
    conversation = Conversation(
        workspace=workspace,
        creator=creator,
        title=title,
        titled=bool(title),
        project=project,
        open=bool(project and project.opens_conversations) if open is None else open,
        permissions=permissions or Permissions.ASK,
    )
    with creating(conversation) as change:
        check_place(conversation)
        if message:
            accept(change, creator, message)
    return change.result | {"reset": True}


def edit_conversation(
    *,
    conversation: Conversation,
    user: User,
    title: str = "",
    permissions: str = "",
    open: bool | None = None,
    confirm_private: bool = False,
) -> None:
    with changing(conversation.pk) as change:
        if open is not None and open != change.conversation.open:
            if user.pk != conversation.creator_id:
                message = "Only its creator can open a conversation or make it private."
                raise RefusalError("not_yours", message, status=403)
            if open:
                withhold(change, confirmed=confirm_private)
            change.edit(open=open)
            check_place(change.conversation)
        if title:
            change.edit(title=title, titled=True)
        if permissions:
            _check_permissions(change.conversation.workspace, permissions)
            change.edit(permissions=permissions)
            change.hear(user.pk)


def move_conversation(*, conversation: Conversation, user: User, project: Project | None) -> None:
    """Move it into or out of a project. Files stay in the sandbox that they were made in."""
    with changing(conversation.pk) as change:
        if change.conversation.project == project:
            return
        creator = conversation.creator_id
        if user.pk != creator and not stands_in_for(user, creator, conversation.workspace):
            raise RefusalError("not_yours", "Only its creator can move a conversation.", status=403)
        if change.run or has_unfinished_tasks(change.conversation):
            message = "A conversation can only move while nothing is running in it."
            raise RefusalError("busy", message, status=409)
        if left := change.conversation.project_id:
            change.edit(former_projects=sorted({*change.conversation.former_projects, str(left)}))
        change.edit(project=project)
        check_place(change.conversation)


def _check_permissions(workspace: Workspace, permissions: str) -> None:
    if permissions not in workspace.allowed_permissions:
        most = workspace.get_max_permissions_display()
        message = f"An admin has capped this workspace's permission mode at {most}."
        raise RefusalError("permissions_capped", message, status=403)
