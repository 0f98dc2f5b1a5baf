"""Connects a project to its repository. Nothing is stored until GitHub has accepted it."""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from asgiref.sync import async_to_sync
from django.db import transaction

from conversations.pulls import following
from core.errors import RefusalError
from core.repositories import repository_host
from sandboxes.models import private_hosts
from workspaces.audit import auditing
from workspaces.github.answers import NOT_GITHUB, GitHubError
from workspaces.github.client import GitHub
from workspaces.github.models import Repository
from workspaces.models import Project, User
from workspaces.projects import check_manages, create_project, edit_project, locked

NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*/(?!\.+$)[A-Za-z0-9_.-]+")
SETTINGS = ["address", "base_branch", "token", "app_id", "private_key", "webhook_secret"]


def checked(*, address: str, saved: Repository | None = None, **given: str) -> Repository:
    """Return an unsaved repository that GitHub lets us work in. What is not given stays."""
    token, app_id, key = (given.get(name, "") for name in ("token", "app_id", "private_key"))
    repository = Repository(address=_page(address, token))
    if saved and not token:
        app_id = app_id or saved.app_id
        token, key = ("", key or saved.private_key) if app_id else (saved.token, key)
    if not ((token and not (app_id or key)) or (app_id and key and not token)):
        raise RefusalError("invalid", "Give either a token, or an App's ID and private key.")
    repository.token, repository.app_id, repository.private_key = token, app_id, key
    for name in ("base_branch", "webhook_secret"):
        setattr(repository, name, given.get(name, getattr(saved, name, "")))
    async_to_sync(_ask)(GitHub(repository, private_hosts()))
    return repository


@transaction.atomic
def start_project(*, repository: Repository, creator: User, **fields: Any) -> Project:
    project = create_project(creator=creator, git_url=repository.git_url, **fields)
    _store(repository, project, creator)
    return project


def connect(*, project: Project, user: User, **given: str) -> Repository:
    """Connect a project to the repository that it was cloned from, or change how."""
    check_manages(user, project)
    if not project.git_url:
        sentence = "Only a project that was cloned from GitHub can be connected. Start a new one."
        raise RefusalError("not_a_clone", sentence, status=409)
    saved = Repository.objects.filter(project=project).first()
    repository = checked(address=project.git_url, saved=saved, **given)
    with transaction.atomic():
        if (latest := locked(project)).git_url != project.git_url:
            raise RefusalError("busy", "The project has just changed. Try again.", status=409)
        _store(repository, latest, user)
        if latest.needs_clone and latest.status == Project.Status.FAILED:
            edit_project(project=latest, user=user, prepare=True)
    following.hint(repository)
    return repository


def disconnect(*, project: Project, user: User) -> None:
    """Forget the credentials. Branches and pull requests stay on GitHub as they are."""
    check_manages(user, project)
    rows = Repository.objects.filter(project=project)
    with transaction.atomic():
        following.forget(project)
        with auditing(rows.only("project", *SETTINGS), by=user):
            rows.delete()


def _store(repository: Repository, project: Project, by: User) -> None:
    rows = Repository.objects.filter(project=project)
    repository.project = project
    if saved := rows.first():
        repository.pk, repository._state.adding = saved.pk, False
        if saved.webhook_secret == repository.webhook_secret:
            repository.heard_at = saved.heard_at
    if repository.app_id:  # Its token is no setting, and is asked for when it is needed.
        repository.token, repository.token_expires_at = "", None
    with auditing(rows.only("project", *SETTINGS), by=by):
        repository.save()


def _page(address: str, token: str) -> str:
    server = repository_host(address, token)
    if not token.isascii() or " " in token:
        raise RefusalError("invalid", "The token has a character that no token has. Copy it again.")
    parts = urlsplit(address)
    if not NAME.fullmatch(name := parts.path.strip("/").removesuffix(".git")):
        sentence = "Give the address of the repository's page, which ends in /OWNER/NAME."
        raise RefusalError("invalid", sentence)
    if server.host.removeprefix("www.") == "github.com":
        return f"https://github.com/{name}"
    return f"{parts.scheme}://{server}/{name}"


async def _ask(github: GitHub) -> None:
    repository = github.repository
    absent = f"GitHub has no repository {repository.name}, or these credentials cannot see it."
    found = await _read(github, "", absent)
    if not isinstance(found, dict) or not isinstance(found.get("default_branch"), str):
        raise GitHubError(NOT_GITHUB)
    if found.get("archived"):
        raise GitHubError(f"{repository.name} is archived, so nothing can be pushed to it.")
    if not repository.app_id and not found.get("permissions", {}).get("push", True):
        raise GitHubError(f"The token can read {repository.name}, but not push to it.")
    base = repository.base_branch = repository.base_branch or found["default_branch"]
    absent = f"{repository.name} has no branch named “{base}”."
    if ".." in base or base.startswith("."):
        raise GitHubError(absent)
    await _read(github, f"/branches/{quote(base)}", absent)
    await github.rest("GET", "/pulls", params={"per_page": 1})


async def _read(github: GitHub, path: str, absent: str) -> Any:
    try:
        return await github.rest("GET", path)
    except GitHubError as error:
        raise (GitHubError(absent) if error.answered == 404 else error) from None
