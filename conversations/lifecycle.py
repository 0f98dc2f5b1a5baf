"""Creates a conversation, and changes its title, permission mode and readers."""

from conversations.changes import changing, creating
from conversations.messages import Draft, accept
from conversations.models import Conversation
from conversations.shapes import State
from core.errors import RefusalError
from workspaces.models import Permissions, User, Workspace


def create_conversation(
    *,
    workspace: Workspace,
    creator: User,
    title: str = "",
    permissions: str = "",
    open: bool = False,
    message: Draft | None = None,
) -> State:
    if permissions:
        _check_permissions(workspace, permissions)
    conversation = Conversation(
        workspace=workspace,
        creator=creator,
        title=title,
        titled=bool(title),
        open=open,
        permissions=permissions or Permissions.ASK,
    )
    with creating(conversation) as change:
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
) -> None:
    with changing(conversation.pk) as change:
        if open is not None and open != change.conversation.open:
            if user.pk != conversation.creator_id:
                message = "Only its creator can open a conversation or make it private."
                raise RefusalError("not_yours", message, status=403)
            change.edit(open=open)
        if title:
            change.edit(title=title, titled=True)
        if permissions:
            _check_permissions(change.conversation.workspace, permissions)
            change.edit(permissions=permissions)


def _check_permissions(workspace: Workspace, permissions: str) -> None:
    if permissions not in workspace.allowed_permissions:
        most = workspace.get_max_permissions_display()
        message = f"An admin has capped this workspace's permission mode at {most}."
        raise RefusalError("permissions_capped", message, status=403)
