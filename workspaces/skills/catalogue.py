"""Finds a workspace's skills. One of its own takes the place of a built-in one of that name."""

from copy import copy
from functools import cache
from pathlib import Path
from uuid import NAMESPACE_URL, UUID, uuid5

from django.db.models.functions import Length

from workspaces.skills import manifest
from workspaces.skills.models import Skill, SkillFile, SwitchedOffSkill

SHIPPED = Path(__file__).with_name("shipped")


def skills_of(workspace: UUID) -> list[Skill]:
    """Return all of them, switched on or not, by name."""
    own = Skill.objects.filter(workspace=workspace).defer("text")
    by_name = _built_in(workspace) | {skill.name: skill for skill in own}
    return [by_name[name] for name in sorted(by_name)]


def find_skill(workspace: UUID, name: str) -> Skill | None:
    if not manifest.NAME.fullmatch(name):
        return None
    own = Skill.objects.filter(workspace=workspace, name=name).first()
    return own or _built_in(workspace).get(name)


def sizes_of(skill: Skill) -> dict[str, int]:
    """Return the bytes of each file beside its SKILL.md, those nearest to that first."""
    if skill.built_in:
        sizes = {file.path: len(file.content) for file in files_of(skill)}
    else:
        sizes = dict(skill.files.values_list("path", Length("content")))
    return dict(sorted(sizes.items(), key=lambda each: (each[0].count("/"), each[0])))


def files_of(skill: Skill, *, path: str | None = None) -> list[SkillFile]:
    """Return the files beside its SKILL.md, or only the one at `path`."""
    if skill.built_in:
        return [file for file in _shipped()[skill.name][1] if path in (None, file.path)]
    return list(skill.files.all() if path is None else skill.files.filter(path=path))


def _built_in(workspace: UUID) -> dict[str, Skill]:
    off = set(SwitchedOffSkill.objects.filter(workspace=workspace).values_list("name", flat=True))
    skills = {name: copy(skill) for name, (skill, _) in _shipped().items()}
    for name, skill in skills.items():
        skill.enabled = name not in off
    return skills


@cache
def _shipped() -> dict[str, tuple[Skill, list[SkillFile]]]:
    shipped = {}
    for main in SHIPPED.glob(f"*/{manifest.FILE_NAME}"):
        read = manifest.read(main.read_text("utf-8"))
        files = [
            SkillFile(
                path=str(path.relative_to(main.parent)),
                content=path.read_bytes(),
                executable=path.parent.name == "scripts",
            )
            for path in sorted(main.parent.rglob("*"))
            if path.is_file() and path != main and path.suffix != ".pyc"
        ]
        version = uuid5(NAMESPACE_URL, repr([read, *((f.path, f.content) for f in files)]))
        shipped[read.name] = Skill(**read._asdict(), version=version), files
    return shipped
