"""Creates a conversation, and changes its title, mode, readers, project, status and assignee."""

from uuid import UUID

from django.template.defaultfilters import pluralize
from django.utils import timezone

from conversations import board
from conversations.background.actions import has_unfinished_tasks
from conversations.changes import Change, changing, creating
from conversations.checkouts.assigning import assign_checkout
from conversations.messages import Draft, accept
from conversations.models import Conversation, Run
from conversations.placing import check_place
from conversations.private import withhold
from conversations.shapes import State
from conversations.state import status_of
from conversations.statuses import RESTING, ConversationStatus
from conversations.tidying import archive, check_tidies
from core.api import NOT_FOUND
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
    status: str = ConversationStatus.ACTIVE,
    assignee: UUID | None = None,
) -> State:
    if permissions:
        check_permissions(workspace, permissions)
    conversation = Conversation(
        workspace=workspace,
        creator=creator,
        title=title,
        titled=bool(title),
        project=project,
        status=status,
        open=bool(project and project.opens_conversations) if open is None else open,
        permissions=permissions or Permissions.ASK,
    )
    with creating(conversation) as change:
        check_place(conversation)
        assign_checkout(change)
        if assignee:
            board.assign(change, assignee)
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
    assignee: UUID | None = None,
) -> None:
    with changing(conversation.pk) as change:
        if open is not None and open != change.conversation.open:
            if user.pk != conversation.creator_id:
                message = "Only its creator can open a conversation or make it private."
                raise RefusalError("not_yours", message, status=403)
            if open:
                withhold(change, confirmed=confirm_private)
            else:
                change.edit(assignee_id=user.pk)
            change.edit(open=open)
            check_place(change.conversation)
        if assignee:
            board.assign(change, assignee)
        if title:
            change.edit(title=title, titled=True)
        if permissions:
            check_permissions(change.conversation.workspace, permissions)
            change.edit(permissions=permissions)
            change.hear(user.pk)
            _drop_own_modes(change)


def _drop_own_modes(change: Change) -> None:
    """A person's choice replaces an automation's, which retries and woken turns would inherit."""
    Run.objects.filter(conversation=change.conversation).exclude(permissions="").update(
        permissions=""
    )
    if change.run and change.run.permissions:
        change.update(change.run, permissions="")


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
        assign_checkout(change)


def set_status(
    *, conversation: Conversation, user: User, status: ConversationStatus, confirmed: bool = False
) -> None:
    """A person's move. One that would lose something is refused until it is confirmed."""
    with changing(conversation.pk, even_frozen=True) as change:
        if change.conversation.deleted_at:
            raise NOT_FOUND.again()
        before = status_of(change.conversation)
        if status == before:
            return
        if ConversationStatus.ARCHIVED in (before, status):
            check_tidies(user, conversation.pk)
        if not confirmed and (losses := _losses(change, status)):
            sentence = f"Moving it to {status.label} {' and '.join(losses)}."
            raise RefusalError("unconfirmed_loss", sentence, status=409)
        change.edit(archived_at=None, active_at=timezone.now())  # It heads its new column.
        if status == ConversationStatus.ARCHIVED:
            archive(change, by=user)
        else:
            board.move(change, status)


def _losses(change: Change, status: ConversationStatus) -> list[str]:
    losses = []
    working = change.run or change.conversation.tasks["unfinished"]
    if status == ConversationStatus.ARCHIVED and working:
        losses.append("stops its work")
    if status in RESTING and (count := len(change.queue)):
        losses.append(f"deletes {count} message{pluralize(count)} from Up next")
    return losses


def check_permissions(workspace: Workspace, permissions: str) -> None:
    if permissions not in workspace.allowed_permissions:
        most = workspace.get_max_permissions_display()
        message = f"An admin has capped this workspace's permission mode at {most}."
        raise RefusalError("permissions_capped", message, status=403)
