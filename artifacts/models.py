"""The versions of artifacts, and their files. They are made inside `changes.changing`."""

from typing import cast
from uuid import uuid4

from django.db import models
from django.utils import timezone

from conversations.details import ArtifactKind, Presented
from conversations.models import Conversation


class Version(models.Model):
    """A file or folder as the agent presented it. The versions of one path are an artifact."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="versions")
    artifact = models.PositiveIntegerField(help_text="Its number within the conversation.")
    number = models.PositiveIntegerField()
    entry = models.PositiveIntegerField(help_text="The number of the call that presented it.")
    path = models.TextField()
    title = models.CharField(max_length=200)
    kind = models.CharField()
    folder = models.BooleanField()
    size = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="version_number", fields=["conversation", "artifact", "number"]
            ),
            models.UniqueConstraint(name="presented_once", fields=["conversation", "entry"]),
        ]

    def __str__(self) -> str:
        return f"{self.title}, version {self.number}"

    @property
    def presented(self) -> Presented:
        return {
            "number": self.artifact,
            "version": self.number,
            "title": self.title,
            "path": self.path,
            "kind": cast(ArtifactKind, self.kind),
            "folder": self.folder,
            "size": self.size,
        }


class VersionFile(models.Model):
    """Stored content never changes, so versions and forks share it. It must outlive them all."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="files")
    path = models.TextField(help_text="Within the folder, or else the file's name.")
    size = models.PositiveBigIntegerField()
    digest = models.CharField()
    key = models.CharField(db_index=True, help_text="Where the storage has its content.")

    def __str__(self) -> str:
        return self.path
