"""Lists skills to the model in a bounded space, however many there are."""

import re
from bisect import bisect_right
from uuid import UUID

from sandboxes import desktop
from workspaces.skills.catalogue import skills_of
from workspaces.skills.models import Skill

MAX_DESCRIPTION, LEAST_DESCRIPTION = 1024, 20


def usable(workspace: UUID, *, commands: bool) -> list[Skill]:
    """The built-in ones are all about running things, so they need `commands`."""
    skills = [each for each in skills_of(workspace) if each.enabled]
    return [each for each in skills if not each.built_in or (commands and _can_work(each))]


def listed(skills: list[Skill], room: int) -> str:
    """Shorten the longest descriptions, then drop them all, then drop names, until it fits."""

    def lines(length: int) -> str:
        return "\n".join(f"- {each.name}: {_cut(each.description, length)}" for each in skills)

    lengths = range(LEAST_DESCRIPTION, MAX_DESCRIPTION + 1)
    if fitting := bisect_right(lengths, room, key=lambda length: len(lines(length))):
        return lines(lengths[fitting - 1])
    names = ", ".join(each.name for each in skills)
    if len(names) <= room:
        return names
    shown = names[:room].split(", ")[:-1]
    return ", ".join([*shown, f"and {len(skills) - len(shown)} more"])


def matching(skills: list[Skill], query: str) -> list[Skill]:
    """Return those with any of the query's words, the ones with the most first."""
    words = set(re.findall(r"\w+", query.casefold())[:20])

    def score(skill: Skill) -> int:
        description = skill.description.casefold()
        return sum(2 * (word in skill.name) + (word in description) for word in words)

    return sorted(filter(score, skills), key=score, reverse=True)


def _can_work(built_in: Skill) -> bool:
    return built_in.name != "web-browser" or not desktop.problem()


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
