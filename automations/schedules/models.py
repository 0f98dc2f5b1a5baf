"""An automation, and the record of each time that it fired."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from conversations.models import Conversation
from core.encryption import EncryptedTextField
from workspaces.models import Member, Permissions, Project, Workspace


class Trigger(models.TextChoices):
    CRON = "cron"
    INTERVAL = "interval"
    ONCE = "once"
    WEBHOOK = "webhook"


class Cause(models.TextChoices):
    SCHEDULE = "schedule"
    WEBHOOK = "webhook"
    MANUAL = "manual"


class Automation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    owner = models.ForeignKey(Member, models.CASCADE, related_name="automations")
    name = models.CharField(max_length=100)
    prompt = models.TextField(max_length=20_000)
    trigger = models.CharField(choices=Trigger)
    cron = models.CharField(max_length=200, blank=True, help_text="Five fields, for `cron`.")
    every_minutes = models.PositiveIntegerField(null=True, blank=True, help_text="For `interval`.")
    at = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64)
    secret = EncryptedTextField(blank=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    permissions = models.CharField(choices=Permissions, default=Permissions.ASK)
    model = models.CharField(max_length=200, blank=True, help_text="By default, the usual one.")
    paused = models.BooleanField(default=False)
    next_at = models.DateTimeField(null=True, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="one_destination",
                condition=models.Q(conversation=None) | models.Q(project=None),
            ),
            models.CheckConstraint(
                name="not_due_while_paused",
                condition=models.Q(paused=False) | models.Q(next_at=None),
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Firing(models.Model):
    """It holds none of a conversation's words, and outlasts a purge so that a replay is known."""

    automation = models.ForeignKey(Automation, models.CASCADE, related_name="firings")
    cause = models.CharField(choices=Cause)
    delivery = models.CharField(blank=True, help_text="The id of the webhook that it accepted.")
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    message = models.UUIDField(null=True)
    problem = models.TextField(blank=True, help_text="Why nothing was sent.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="webhook_fires_once",
                fields=["automation", "delivery"],
                condition=~models.Q(delivery=""),
            )
        ]

    def __str__(self) -> str:
        return f"{self.cause} at {self.created_at}"
