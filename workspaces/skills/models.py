"""The rows of a workspace's skills."""

from uuid import uuid4

from django.db import models

from workspaces.skills import manifest


class Skill(models.Model):
    """One that comes with CubePlex is an unsaved instance without a workspace."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey("workspaces.Workspace", models.CASCADE, db_index=False)
    name = models.CharField(max_length=manifest.MAX_NAME)
    description = models.TextField()
    text = models.TextField(help_text="Its SKILL.md.")
    version = models.UUIDField(default=uuid4, help_text="New whenever it or its files change.")
    enabled = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="skill_name", fields=["workspace", "name"])]

    def __str__(self) -> str:
        return self.name

    @property
    def built_in(self) -> bool:
        return self.workspace_id is None

    @property
    def instructions(self) -> str:
        return manifest.split(self.text)[1].strip("\n")


class SkillFile(models.Model):
    """A script, reference or asset beside a SKILL.md."""

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField()
    content = models.BinaryField()
    executable = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="skill_file_path", fields=["skill", "path"])]

    def __str__(self) -> str:
        return self.path


class SwitchedOffSkill(models.Model):
    """A built-in skill that a workspace does without."""

    workspace = models.ForeignKey("workspaces.Workspace", models.CASCADE, db_index=False)
    name = models.CharField(max_length=manifest.MAX_NAME)

    class Meta:
        constraints = [models.UniqueConstraint(name="skill_off", fields=["workspace", "name"])]

    def __str__(self) -> str:
        return self.name
