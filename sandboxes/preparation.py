"""Clones a project's repository and runs its set-up script.

The sandbox does each of those once, by id, so any number of workers may attend to one project, and
whichever is alive records the result.
"""

from contextlib import suppress
from typing import Any
from uuid import UUID

from core.background import Background
from core.database import database
from core.errors import RefusalError
from core.text import storable
from sandboxes import snapshots
from sandboxes.client import Sandbox, SandboxRestartedError, SandboxUnavailableError
from sandboxes.models import private_hosts
from sandboxes.opening import project_sandbox
from sandboxes.supervisor.protocol import RefusedError
from workspaces.github.client import git_access
from workspaces.github.models import Repository
from workspaces.models import Project

SETUP_SECONDS = 1800
LOG_CHARACTERS = 20_000
RESTARTED = "The sandbox restarted during the set-up script."


class Preparer:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._attended: set[UUID] = set()

    async def look(self) -> None:
        waiting = Project.objects.filter(status=Project.Status.PREPARING)
        for project in await database(lambda: list(waiting.select_related("workspace", "folder"))):
            if project.preparation not in self._attended:
                self._attended.add(project.preparation)
                self._background.start(self._attend(project))

    async def _attend(self, project: Project) -> None:
        try:
            try:
                worked, log = await _prepare(project, await database(project_sandbox, project))
            except SandboxRestartedError as error:
                worked, log = False, f"{RESTARTED} {error}"
            except (RefusalError, RefusedError, SandboxUnavailableError) as error:
                worked, log = False, str(error)
            status = Project.Status.READY if worked else Project.Status.FAILED
            await database(_note, project, status=status, log=storable(log))
            with suppress(RefusedError, SandboxUnavailableError):
                # The first snapshot reads every file, which no turn should have to wait for.
                await snapshots.take(await database(project_sandbox, project))
        finally:
            self._attended.remove(project.preparation)


async def _prepare(project: Project, sandbox: Sandbox) -> tuple[bool, str]:
    if project.needs_clone:
        token = project.git_token
        if repository := await database(Repository.objects.filter(project=project).first):
            token = (await git_access(repository, await database(private_hosts))).token
        await sandbox.clone(str(project.preparation), project.git_url, token)
        await database(_note, project, cloned=True)
    if not project.setup_script:
        return True, ""
    boot = project.boot or await database(_first_boot, project, await sandbox.wake())
    return await set_up(sandbox, f"setup-{project.preparation}", boot, project.setup_script)


async def set_up(sandbox: Sandbox, id: str, boot: str, script: str) -> tuple[bool, str]:
    """Run a set-up script. Return whether it worked, and what it said."""
    script = f"set -e\n{script}".replace("\r\n", "\n")
    ran = await sandbox.run(id, boot, script, timeout=SETUP_SECONDS, room=LOG_CHARACTERS)
    output = "\n[…]\n".join(filter(None, [ran["head"], ran["tail"]]))
    ending = f"exit code {ran['code']}" if ran["code"] else ran["ending"].replace("_", " ")
    note = "" if ran["code"] == 0 else f"\nThe set-up script failed ({ending})."
    return ran["code"] == 0, sandbox.redact(output.rstrip() + note).strip()


def _first_boot(project: Project, boot: str) -> str:
    Project.objects.filter(pk=project.pk, preparation=project.preparation, boot="").update(
        boot=boot
    )
    return Project.objects.values_list("boot", flat=True).get(pk=project.pk)


def _note(project: Project, **fields: Any) -> None:
    same = Project.objects.filter(pk=project.pk, preparation=project.preparation)
    same.filter(status=Project.Status.PREPARING).update(**fields)
