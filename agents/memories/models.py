"""Saved memories, and the words that bring each to mind."""

from django.db import models
from django.utils import timezone

from conversations.models import Conversation
from workspaces.models import Member, Project, User, Workspace

MAX_CHARACTERS = 1000


class Scope(models.TextChoices):
    PERSONAL = "personal"
    PROJECT = "project"
    WORKSPACE = "workspace"


class SavedMemory(models.Model):
    """Its id is a number, because the model has to read and write it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memories")
    scope = models.CharField(choices=Scope)
    owner = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    shelf = models.UUIDField(help_text="Its person, project or workspace, as one key.")
    text = models.TextField()
    always = models.BooleanField(default=False, help_text="Every conversation is given it.")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    source = models.ForeignKey(
        Conversation,
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="Where the agent wrote its present text, if it did.",
    )
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="memories_by_shelf", fields=["shelf", "-updated_at"])]
        constraints = [
            models.CheckConstraint(
                name="memory_fits_its_scope",
                condition=models.Q(scope=Scope.PERSONAL, owner__isnull=False, project=None)
                | models.Q(scope=Scope.PROJECT, owner=None, project__isnull=False)
                | models.Q(scope=Scope.WORKSPACE, owner=None, project=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.scope} memory {self.pk}"  # The audit log keeps this, so it has no text.


class Cue(models.Model):
    """One word of a memory, on its shelf."""

    memory = models.ForeignKey(SavedMemory, models.CASCADE, related_name="cues")
    shelf = models.UUIDField()
    word = models.CharField(db_collation="C")

    class Meta:
        indexes = [models.Index(name="cues_by_word", fields=["shelf", "word", "-memory"])]

    def __str__(self) -> str:
        return self.word
