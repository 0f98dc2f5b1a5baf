"""Remembers which run a request started, for as long as its client may repeat it."""

from django.db import models
from django.utils import timezone

from conversations.models import Conversation, Run
from workspaces.models import Token


class Completion(models.Model):
    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="+")
    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    token = models.ForeignKey(Token, models.CASCADE, related_name="+", db_index=False)
    fingerprint = models.CharField(help_text="A digest of the request's body.")
    key = models.CharField(blank=True, help_text="Its Idempotency-Key.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="completion_repeats", fields=["token", "fingerprint"])]
        constraints = [
            models.UniqueConstraint(
                name="completion_once", fields=["token", "key"], condition=~models.Q(key="")
            )
        ]

    def __str__(self) -> str:
        return f"chatcmpl-{self.run_id}"
