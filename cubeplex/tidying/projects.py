"""Removes a project with its conversations, and restores it with them."""

from uuid import uuid4

from asgiref.sync import async_to_sync
from django.db import transaction
from django.utils import timezone

from conversations import events, tidying
from conversations.changes import changing
from conversations.visibility import EVERYONE, topic_for
from core.errors import RefusalError
from sandboxes.client import Sandbox
from workspaces import audit
from workspaces.models import AuditAction, Project, ServerFolder, User
from workspaces.projects import can_manage, locked

CUT_SHORT = "The project was removed while it was being set up."


def remove_project(*, project: Project, user: User, keep_shares: bool) -> None:
    if not can_manage(user, project):
        sentence = "Only its creator or a workspace admin can remove a project."
        raise RefusalError("not_yours", sentence, status=403)
    with transaction.atomic():
        remove(project, by=user, keep_shares=keep_shares)


def remove(project: Project, *, by: User, keep_shares: bool) -> None:
    """Call it in a transaction. Its conversations take its `deleted_at`, as a restore's guide."""
    project = _locked_with_conversations(project)
    if project.deleted_at:
        return
    project.deleted_at = timezone.now()
    if project.folder:
        project.former_folder, project.folder = project.folder.path, None
    if project.status == Project.Status.PREPARING:
        project.status, project.log = Project.Status.FAILED, CUT_SHORT
        project.preparation, project.boot = uuid4(), ""
    project.save()
    for pk in project.conversations.filter(deleted_at=None).values_list("pk", flat=True):
        with changing(pk, even_frozen=True) as change:
            tidying.delete(change, by=by, keep_shares=keep_shares, at=project.deleted_at)
    record(AuditAction.DELETED, project, by)
    _announce(project)
    # Nothing that a command left running may go on writing to a folder that is free again.
    sandbox = Sandbox(str(project.pk))
    transaction.on_commit(lambda: async_to_sync(sandbox.pause)(), robust=True)


@transaction.atomic
def restore_project(*, project: Project, by: User) -> None:
    """Conversations that were deleted before it stay deleted."""
    project = _locked_with_conversations(project)
    if project.purged_at:
        raise RefusalError("purged", "What is being purged cannot be restored.", status=409)
    if project.deleted_at is None:
        raise RefusalError("not_deleted", "It has not been removed.", status=409)
    gone_with_it = project.conversations.filter(deleted_at=project.deleted_at, purged_at=None)
    if project.former_folder:
        project.folder = _folder_again(project)
    project.deleted_at, project.former_folder = None, ""
    project.save()
    for conversation in gone_with_it.only("pk", "project"):
        tidying.restore_conversation(conversation=conversation, by=by)
    record(AuditAction.RESTORED, project, by)
    _announce(project)


def record(action: AuditAction, project: Project, by: User) -> None:
    audit.record(action, by=by, workspace_id=project.workspace_id, target=project)


def _announce(project: Project) -> None:
    reader = EVERYONE if project.open else project.creator_id
    events.announce(events.notice(topic_for(project.workspace_id, reader), {"type": "rows"}))


def _locked_with_conversations(project: Project) -> Project:
    """Conversations come first, as they do wherever one is placed in a project."""
    list(project.conversations.select_for_update(no_key=True).order_by("pk").values("pk"))
    return locked(project)


def _folder_again(project: Project) -> ServerFolder:
    path = project.former_folder
    folder = project.workspace.folders.select_for_update().filter(path=path).first()
    if folder is None:
        sentence = f"Its folder, {path}, is no longer allowed in its workspace. Allow it again."
        raise RefusalError("folder_gone", sentence, status=409)
    if Project.objects.filter(folder=folder).exists():
        sentence = f"Another project now uses its folder, {path}. Remove that one first."
        raise RefusalError("folder_taken", sentence, status=409)
    return folder
