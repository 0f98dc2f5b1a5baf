"""Puts skills on a message, and says what the model is shown of a skill."""

from collections.abc import Sequence
from itertools import accumulate

from conversations.details import Picked, Unplaced
from conversations.models import Conversation
from core.errors import RefusalError
from core.text import part
from providers.models import Model
from sandboxes.supervisor.protocol import HOME
from workspaces.skills.catalogue import find_skill, sizes_of
from workspaces.skills.models import Skill

MAX_PICKED = 5
MAX_CHARACTERS = 60_000  # Of all a message's skills together.
MAX_LIST_CHARACTERS = 1500
IN_SANDBOX = (
    "Its folder is {folder}: its relative paths start there. Keep your own files in /workspace."
)
PICKED = (
    "<note>The person picked the skill {name} for this message. It is loaded: follow it. "
    f"{IN_SANDBOX} If you cannot reach that folder, the `skill` tool reads its files.</note>"
)


def pick(conversation: Conversation, names: Sequence[str], model: Model) -> list[Picked]:
    """Return what a message stores about these skills."""
    names = list(dict.fromkeys(names))
    if len(names) > MAX_PICKED:
        raise RefusalError("too_many_skills", f"A message takes up to {MAX_PICKED} skills.")
    picked = []
    for name in names:
        skill = find_skill(conversation.workspace_id, name)
        if skill is None or not skill.enabled:
            sentence = f"The skill “{name}” is switched off or does not exist. Remove it."
            raise RefusalError("unknown_skill", sentence, status=404)
        room = min(model.window // 2, MAX_CHARACTERS) // len(names)
        heading = PICKED.format(name=name, folder=folder_of(name))
        picked.append(Picked(name=name, heading=heading, text=opening(skill, room)))
    return picked


def names_of(skills: Sequence[Picked]) -> list[str]:
    return [each["name"] for each in skills]


def to_place(name: str) -> Unplaced:
    return Unplaced(id=name, path=folder_of(name), agreed=True, skill=True)


def folder_of(name: str) -> str:
    """It is outside /workspace, so neither Git nor a turn's diff sees it."""
    return f"{HOME}/.skills/{name}"


def opening(skill: Skill, room: int) -> str:
    """Return its instructions and the names of its files, in about `room` characters."""
    paths = list(sizes_of(skill))
    ends = accumulate(len(path) + 2 for path in paths)
    named = paths[: sum(end <= min(room // 5, MAX_LIST_CHARACTERS) for end in ends)]
    more = [f"{len(paths) - len(named)} more"] if len(named) < len(paths) else []
    files = f"\nIts files: {', '.join(named + more)}" if paths else ""
    start = part(skill.instructions, 0, room - len(files), again="call `skill`")
    return f"<skill>\n{start}\n</skill>{files}"
