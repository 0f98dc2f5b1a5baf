"""Changes a workspace's skills. They steer every member's agent, so only its admins may."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.db import transaction

from agents.skills.bundles import Bundle
from core.errors import RefusalError
from workspaces.access import manages
from workspaces.audit import auditing
from workspaces.models import User, Workspace
from workspaces.revisions import revise
from workspaces.skills import manifest
from workspaces.skills.models import Skill, SkillFile, SwitchedOffSkill

MAX_SKILLS = 500
FILES_AT_ONCE = 100


def check_admin(user: User, workspace: Workspace) -> None:
    if not manages(user, workspace):
        sentence = "Only an admin of this workspace can change its skills."
        raise RefusalError("permission_denied", sentence, status=403)


def add_skills(
    *, workspace: Workspace, by: User, bundles: list[Bundle], replace: bool = False
) -> list[Skill]:
    """Add all of them or none. One that is replaced stays switched on or off."""
    names = [each.manifest.name for each in bundles]
    with _changing(workspace, by, names):
        if not replace:
            _check_free(workspace, names)
        own, skills = Skill.objects.filter(workspace=workspace), []
        if own.exclude(name__in=names).count() + len(names) > MAX_SKILLS:
            sentence = f"A workspace holds {MAX_SKILLS} skills. Delete some first."
            raise RefusalError("too_many_skills", sentence, status=409)
        for read, files in bundles:
            fields = read._asdict() | {"version": uuid4()}
            skill, _ = own.update_or_create(fields, workspace=workspace, name=read.name)
            skill.files.all().delete()
            for file in files:
                file.skill = skill
            SkillFile.objects.bulk_create(files, batch_size=FILES_AT_ONCE)
            skills.append(skill)
        return skills


def edit_skill(*, workspace: Workspace, by: User, skill: Skill, **words: str) -> None:
    """Change any of its `name`, `description` and `instructions`. Its files stay."""
    _check_own(skill)
    now = {"name": skill.name, "description": skill.description, "instructions": skill.instructions}
    read = manifest.write(**(now | words), over=skill.text)
    with _changing(workspace, by, [skill.name, read.name]):
        if read.name != skill.name:
            _check_free(workspace, [read.name])
        Skill.objects.filter(pk=skill.pk).update(**read._asdict(), version=uuid4())
    skill.name, skill.description, skill.text = read


def switch_skill(*, workspace: Workspace, by: User, skill: Skill, enabled: bool) -> None:
    with _changing(workspace, by, [skill.name]):
        if not skill.built_in:
            Skill.objects.filter(pk=skill.pk).update(enabled=enabled)
        elif enabled:
            SwitchedOffSkill.objects.filter(workspace=workspace, name=skill.name).delete()
        else:
            SwitchedOffSkill.objects.get_or_create(workspace=workspace, name=skill.name)
    skill.enabled = enabled


def delete_skill(*, workspace: Workspace, by: User, skill: Skill) -> None:
    _check_own(skill)
    with _changing(workspace, by, [skill.name]):
        skill.delete()


@contextmanager
def _changing(workspace: Workspace, by: User, names: list[str]) -> Iterator[None]:
    check_admin(by, workspace)
    named = {"workspace": workspace, "name__in": names}
    with transaction.atomic():
        revise(workspace.pk)  # Coming first, its lock also puts rival changes in turn.
        with auditing(
            Skill.objects.filter(**named), SwitchedOffSkill.objects.filter(**named), by=by
        ):
            yield


def _check_free(workspace: Workspace, names: list[str]) -> None:
    own = Skill.objects.filter(workspace=workspace, name__in=names).order_by("name")
    if taken := ", ".join(f"“{name}”" for name in own.values_list("name", flat=True)):
        raise RefusalError("skill_exists", f"This workspace already has {taken}.", status=409)


def _check_own(skill: Skill) -> None:
    if skill.built_in:
        sentence = "A built-in skill cannot be changed. Switch it off, or add one of the same name."
        raise RefusalError("built_in", sentence, status=409)
