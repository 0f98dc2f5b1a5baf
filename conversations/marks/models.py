"""A person's marks. They outlast a delete, and are read only through the visibility rule."""

from django.db import models
from django.utils import timezone

from workspaces.models import Project, User


class Mark(models.Model):
    """A pin or an unread mark on a conversation."""

    class Kind(models.TextChoices):
        PIN = "pin"
        UNREAD = "unread", "Marked unread"
        UNSEEN = "unseen", "A turn of theirs has ended"

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="marks")
    kind = models.CharField(choices=Kind)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_mark", fields=["user", "kind", "conversation"])
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.conversation_id}"


class ProjectPin(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_project_pin", fields=["user", "project"])]

    def __str__(self) -> str:
        return str(self.project_id)


class Bookmark(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="bookmarks")
    turn = models.PositiveIntegerField(help_text="The number of the turn's outcome.")
    entry = models.PositiveIntegerField(help_text="That of its last reply.")
    excerpt = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_bookmark", fields=["user", "conversation", "turn"])
        ]

    def __str__(self) -> str:
        return f"{self.conversation_id} {self.turn}"
