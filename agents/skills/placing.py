"""Copies a skill's files into a sandbox."""

from contextlib import suppress
from uuid import UUID

from agents.skills.bundles import packed
from conversations.skills import folder_of
from core.database import database
from sandboxes.client import Sandbox
from sandboxes.streams import FileRefusalError
from workspaces.skills.catalogue import find_skill
from workspaces.skills.models import Skill


async def place_skill(sandbox: Sandbox, skill: Skill) -> None:
    """A folder that holds this version is left alone: a script in it may be running."""
    folder, mark = folder_of(skill.name), f".version-{skill.version.hex}"
    await sandbox.wake()
    with suppress(FileRefusalError):
        await sandbox.info(f"{folder}/{mark}")
        return
    await sandbox.unpack(folder, [await database(packed, skill)], mark=mark)


async def place_picked(sandbox: Sandbox, name: str) -> None:
    """One that has been deleted or switched off since its message was sent stays out."""
    skill = await database(find_skill, UUID(sandbox.workspace_id), name)
    if skill and skill.enabled:
        await place_skill(sandbox, skill)
