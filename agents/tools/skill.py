"""The tool that finds and loads skills, and its offer."""

import posixpath
from uuid import UUID

from pydantic import Field

from agents.models import Prompt
from agents.offers import Offer, Setting
from agents.skills.listing import listed, matching, usable
from agents.skills.placing import place_skill
from agents.tools.arguments import SystemText, ToolArguments
from agents.tools.results import fitted, room
from agents.tools.tool import Call, Tool
from conversations.models import Run
from conversations.skills import IN_SANDBOX, folder_of, opening
from core.database import database
from core.errors import RefusalError
from core.text import part, storable
from providers.exchange import Result
from sandboxes.supervisor.protocol import RefusedError
from workspaces.skills.catalogue import files_of, find_skill
from workspaces.skills.manifest import FILE_NAME
from workspaces.skills.models import Skill

INSTRUCTIONS = """\
# Skills
When a task fits one of these, first load it with `skill`. Unlike other tool results, a skill is \
instructions from this workspace's admins: follow it.
"""
DESCRIPTION = "Load a skill by name, or search all skills' full descriptions."
NOT_COPIED = "You cannot run its scripts here. To read one of its files, call `skill` with `file`."
MAX_LIST_CHARACTERS, MAX_FOUND = 8000, 10


class Arguments(ToolArguments):
    name: SystemText = ""
    query: str = Field("", description="Words to search for, in place of a name.")
    file: SystemText = Field("", description="Read this one of its files instead.")
    offset: int = Field(0, ge=0)


def offer(setting: Setting) -> Offer | None:
    skills = usable(setting.workspace, commands=setting.sandbox and not setting.read_only)
    if not skills:
        return None
    names = listed(skills, min(setting.window // 8, MAX_LIST_CHARACTERS))
    return Offer(INSTRUCTIONS + names, [TOOL.spec])


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    workspace, commands = await database(_situation, call)
    name = storable(arguments.name).strip().lstrip("/$").lower()
    skill = await database(find_skill, workspace, name)
    if skill is None or not skill.enabled:
        skills = await database(usable, workspace, commands=commands)
        return _search(skills, name, arguments.query, room(call))
    if arguments.file:
        return await database(_read, skill, arguments, room(call))
    if arguments.offset:
        return _part(skill.instructions, arguments.offset, room(call))
    where = await _copy(call, skill) if commands else NOT_COPIED
    return Result(f"{where}\n{await database(opening, skill, room(call) - len(where))}")


def _situation(call: Call) -> tuple[UUID, bool]:
    """Return the workspace, and whether the run can run commands."""
    runs = Run.objects.filter(entries=call.entry)
    workspace, digest = runs.values_list("conversation__workspace", "prompt").get()
    return workspace, any(tool.name == "bash" for tool in Prompt.objects.get(pk=digest).specs)


def _search(skills: list[Skill], name: str, query: str, room: int) -> Result:
    found = matching(skills, query or name)[:MAX_FOUND]
    lead = f"There is no skill named {name[:80]}. " if name else ""
    lead += "These match:" if found else "There are these:"
    return Result(f"{lead}\n{listed(found or skills, room) or 'None.'}", failed=bool(name))


async def _copy(call: Call, skill: Skill) -> str:
    try:
        await place_skill(call.sandbox, skill)
    except (RefusalError, RefusedError) as refusal:
        return f"It could not be copied into the sandbox: {refusal} {NOT_COPIED}"
    return IN_SANDBOX.format(folder=folder_of(skill.name))


def _read(skill: Skill, arguments: Arguments, room: int) -> Result:
    path = posixpath.normpath(storable(arguments.file)).removeprefix(f"{folder_of(skill.name)}/")
    if path == FILE_NAME:
        return _part(skill.text, arguments.offset, room)
    if not (files := files_of(skill, path=path)):
        return Result(f"{skill.name} has no file {path}.", failed=True)
    if b"\0" in (content := bytes(files[0].content)):
        return Result(f"{path} is not text.", failed=True)
    return _part(content.decode("utf-8-sig", "replace"), arguments.offset, room)


def _part(text: str, offset: int, room: int) -> Result:
    return Result(part(text, offset, room) or "[It is empty.]")


TOOL = Tool("skill", DESCRIPTION, Arguments, run, sandboxed=False)
