"""Creates and changes projects."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any
from uuid import UUID, uuid4

import orjson
from django.db import transaction
from django.db.models import Q

from core.errors import RefusalError
from core.repositories import repository_host
from workspaces.access import manages
from workspaces.audit import auditing
from workspaces.github.models import Repository
from workspaces.models import Permissions, Project, ServerFolder, User, Workspace

MAX_VARIABLES = 50
VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,99}")


@transaction.atomic
def create_project(
    *, workspace: Workspace, creator: User, folder: UUID | None = None, **fields: Any
) -> Project:
    project = Project(workspace=workspace, creator=creator)
    if folder:
        if fields.get("git_url"):
            raise RefusalError("invalid", "Start from a Git URL or from a folder, not from both.")
        project.folder = _free_folder(workspace, folder)
    with _auditing(project, by=creator):
        _apply(project, **fields)
    return project


@transaction.atomic
def edit_project(*, project: Project, user: User, prepare: bool = False, **fields: Any) -> Project:
    """Change the given fields. `prepare` tries a failed clone again, and reruns the set-up."""
    project = locked(project)
    check_manages(user, project)
    if fields.get("git_url", project.git_url) != project.git_url:
        if project.cloned or not project.git_url or project.status == Project.Status.PREPARING:
            raise RefusalError("invalid", "The Git URL can only be changed after a failed clone.")
        if Repository.objects.filter(project=project).exists():
            raise RefusalError("invalid", "Disconnect it from GitHub before changing its Git URL.")
        fields.setdefault("git_token", "")  # A saved token never goes to another address.
    if project.open and fields.get("open") is False:
        _check_nobody_else_is_in(project)
    with _auditing(project, by=user):
        _apply(project, prepare=prepare, **fields)
    return project


def can_manage(user: User, project: Project) -> bool:
    return user.pk == project.creator_id or manages(user, project.workspace)


def check_manages(user: User, project: Project) -> None:
    if not can_manage(user, project):
        message = "Only its creator or a workspace admin can change a project."
        raise RefusalError("not_yours", message, status=403)


def locked(project: Project) -> Project:
    """Reread the project, and keep it as it is until the transaction ends."""
    return Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def _auditing(project: Project, *, by: User) -> AbstractContextManager[None]:
    settings = Project.objects.defer("status", "preparation", "boot", "log")
    return auditing(settings.filter(pk=project.pk), by=by)


def _apply(
    project: Project,
    *,
    prepare: bool = False,
    variables: Mapping[str, str | None] | None = None,
    **fields: Any,
) -> None:
    before = (project.git_url, project.git_token, project.setup_script)
    for name, value in fields.items():
        setattr(project, name, value)
    project.opens_conversations &= project.open
    if variables:
        project.secrets = _merged(project.variables, variables)
    if project.git_url:
        repository_host(project.git_url, project.git_token)
    if prepare or before != (project.git_url, project.git_token, project.setup_script):
        _prepare(project)
    project.save()


def _prepare(project: Project) -> None:
    if project.setup_script and project.workspace.max_permissions == Permissions.READ_ONLY:
        message = "This workspace is capped at Read only, so a set-up script cannot run."
        raise RefusalError("permissions_capped", message, status=403)
    if project.status == Project.Status.PREPARING:
        message = "The project is still being set up. Wait for that, or restart its sandbox."
        raise RefusalError("busy", message, status=409)
    needed = project.setup_script or project.needs_clone
    project.status = Project.Status.PREPARING if needed else Project.Status.READY
    project.preparation, project.boot, project.log = uuid4(), "", ""


def _merged(present: dict[str, str], changes: Mapping[str, str | None]) -> str:
    for name in changes:
        if not VARIABLE_NAME.fullmatch(name):
            message = f"“{name[:100]}” cannot name a variable. Use letters, digits and underscores."
            raise RefusalError("invalid", message)
    merged = {name: value for name, value in {**present, **changes}.items() if value is not None}
    if len(merged) > MAX_VARIABLES:
        raise RefusalError("invalid", f"A project can have {MAX_VARIABLES} variables.")
    return orjson.dumps(merged).decode()


def _free_folder(workspace: Workspace, folder_id: UUID) -> ServerFolder:
    folder = workspace.folders.select_for_update().filter(pk=folder_id).first()
    if folder is None:
        raise RefusalError("not_found", "A site admin has not allowed that folder.", status=404)
    if Project.objects.filter(folder=folder).exists():
        raise RefusalError("folder_taken", "Another project uses that folder.", status=409)
    return folder


def _check_nobody_else_is_in(project: Project) -> None:
    if not project.workspace.members.filter(user=project.creator_id).exists():
        message = "Its creator has left the workspace, so nobody could open it. Remove it instead."
        raise RefusalError("creator_left", message, status=409)
    present = project.conversations.filter(deleted_at=None)
    if present.filter(Q(open=True) | ~Q(creator=project.creator_id)).exists():
        raise RefusalError(
            "project_in_use",
            "Other people have conversations in this project, or can read one. "
            "Those must move out or become private first.",
            status=409,
        )
