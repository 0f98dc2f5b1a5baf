"""The secret names under which people reach a sandbox's ports."""

import secrets

from django.db import models
from django.utils import timezone

from workspaces.models import User


def new_name() -> str:
    return secrets.token_hex(16)


class Preview(models.Model):
    """One person's way to one port. It is worth no more than the sign-in or token that made it."""

    name = models.CharField(primary_key=True, default=new_name, editable=False)
    conversation = models.ForeignKey("Conversation", models.CASCADE, "previews", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    port = models.PositiveIntegerField()
    token = models.UUIDField(null=True)
    session = models.CharField(blank=True)
    seal = models.CharField(help_text="Changes with the person's password.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="preview_once",
                fields=["conversation", "user", "port", "token", "session", "seal"],
                nulls_distinct=False,
            )
        ]

    def __str__(self) -> str:
        return f"Port {self.port} of {self.conversation_id}"
