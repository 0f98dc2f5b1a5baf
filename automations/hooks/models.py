"""Webhooks, and the deliveries that are both their queue and their log."""

from urllib.parse import urlsplit
from uuid import uuid4

from django.db import models
from django.utils import timezone

from conversations.models import Conversation
from core.encryption import EncryptedTextField
from workspaces.models import Member, Workspace

TEST_EVENT = "webhook.test"


class WebhookEvent(models.TextChoices):
    RUN_COMPLETED = "run.completed"
    RUN_FAILED = "run.failed"
    RUN_STOPPED = "run.stopped"
    RUN_WAITING = "run.waiting"
    TASK_STATUS_CHANGED = "task.status_changed"


class Webhook(models.Model):
    """One member's, in one workspace. It goes when they do."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="webhooks")
    owner = models.ForeignKey(Member, models.CASCADE, related_name="webhooks")
    url = EncryptedTextField(max_length=1000)
    events = models.JSONField()
    secret = EncryptedTextField()
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return urlsplit(self.url).netloc  # For the audit log: the path may be a credential.


class WebhookDelivery(models.Model):
    """One event for one webhook."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    # A constraint would fail the turn that ends just as its webhook is removed.
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, related_name="deliveries", db_constraint=False, db_index=False
    )
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="+")
    event = models.CharField()
    body = models.TextField(help_text="The JSON that is signed and sent.")
    status = models.CharField(choices=Status, default=Status.PENDING)
    due_at = models.DateTimeField(null=True, default=timezone.now, help_text="Of its next try.")
    tries = models.PositiveSmallIntegerField(default=0, help_text="Since it was last queued.")
    log = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "webhook deliveries"
        indexes = [
            models.Index(name="delivery_log", fields=["webhook", "-created_at"]),
            models.Index(
                name="deliveries_due",
                fields=["webhook", "due_at"],
                condition=models.Q(due_at__isnull=False),
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="due_while_pending",
                condition=models.Q(status="pending", due_at__isnull=False)
                | ~models.Q(status="pending") & models.Q(due_at=None),
            )
        ]

    def __str__(self) -> str:
        return self.event
