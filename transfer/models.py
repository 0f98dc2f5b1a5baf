"""An import's progress, and where each imported conversation came from."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from conversations.models import Conversation
from workspaces.models import User, Workspace


class ImportSource(models.TextChoices):
    CUBEPLEX = "cubeplex", "CubePlex"
    CHATGPT = "chatgpt", "ChatGPT"
    OPEN_WEBUI = "open_webui", "Open WebUI"


class ImportStatus(models.TextChoices):
    UPLOADING = "uploading"
    QUEUED = "queued"
    READING = "reading"
    COMPLETED = "completed"
    STOPPED = "stopped"
    FAILED = "failed"


class Import(models.Model):
    """One uploaded file. Its name is not kept: that may be a title, which a purge must erase."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    importer = models.ForeignKey(User, models.CASCADE, related_name="+")
    status = models.CharField(choices=ImportStatus, default=ImportStatus.UPLOADING)
    size = models.PositiveBigIntegerField()
    parts = models.PositiveIntegerField(default=0, help_text="Those that have arrived.")
    stored = models.BooleanField(default=True, help_text="Storage may still hold some of them.")
    source = models.CharField(choices=ImportSource, blank=True)
    progress = models.FloatField(default=0, help_text="The share of the file that has been read.")
    added = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0, help_text="They were here already.")
    failed = models.PositiveIntegerField(default=0)
    left_out = models.PositiveIntegerField(default=0, help_text="Messages on far branches.")
    problems = models.JSONField(default=list)
    error = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0, help_text="Raised by each claim.")
    crashes = models.PositiveIntegerField(default=0, help_text="Claims since it last got on.")
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now, help_text="A worker's lease, too.")
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_import_at_a_time",
                fields=["importer", "workspace"],
                condition=models.Q(ended_at=None),
            )
        ]

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def handled(self) -> int:
        """How many of the file's conversations are dealt with, and so where to resume."""
        return self.added + self.skipped + self.failed


class Origin(models.Model):
    """Lets a second import recognise a conversation."""

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="+"
    )
    digest = models.CharField(unique=True, help_text="Of its importer, workspace and content.")

    def __str__(self) -> str:
        return self.digest
