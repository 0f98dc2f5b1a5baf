"""How each subagent stands, as its parent sees it. It changes under the parent's lock."""

from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from conversations.statuses import RunStatus

if TYPE_CHECKING:
    from conversations.models import Conversation


class Subagent(models.Model):
    conversation: "models.OneToOneField[Conversation, Conversation]" = models.OneToOneField(
        "Conversation", models.CASCADE, primary_key=True, related_name="as_subagent"
    )
    parent: "models.ForeignKey[Conversation, Conversation]" = models.ForeignKey(
        "Conversation", models.CASCADE, related_name="subagents", db_index=False
    )
    number = models.PositiveIntegerField(help_text="That of the parent's call that started it.")
    name = models.CharField()
    avoided = models.JSONField(default=list, help_text="Providers that it may not use.")
    status = models.CharField(choices=RunStatus, default=RunStatus.QUEUED)
    report = models.TextField(blank=True, help_text="Its final reply, or why it has none.")
    untold = models.BooleanField(default=False, help_text="It ended or went quiet unannounced.")
    act = models.CharField(blank=True, help_text="The last thing that it did.")
    acted_at = models.DateTimeField(default=timezone.now)
    quiet = models.BooleanField(default=False)
    browsed = models.BooleanField(default=False, help_text="Its latest run used the browser.")
    started_at = models.DateTimeField(default=timezone.now, help_text="Of its latest run.")
    deadline = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                name="active_subagents", fields=["deadline"], condition=models.Q(ended_at=None)
            )
        ]
        constraints = [
            models.UniqueConstraint(name="one_subagent_a_call", fields=["parent", "number"]),
            models.UniqueConstraint(name="subagent_name", fields=["parent", "name"]),
        ]

    def __str__(self) -> str:
        return self.name
