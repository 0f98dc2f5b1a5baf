"""The rows of share links and their snapshots."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from workspaces.models import User


class Share(models.Model):
    """A link to a snapshot. Its id is its secret, and revoking it removes the row."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="shares")
    maker = models.ForeignKey(User, models.PROTECT)
    title = models.CharField(max_length=200, blank=True)
    public = models.BooleanField(default=False, help_text="For anyone, while the site allows it.")
    detailed = models.BooleanField(default=False, help_text="With reasoning and tool output.")
    length = models.PositiveIntegerField(default=0, help_text="How many pages it has.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name = "share link"

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return f"/s/{self.pk}"


class SharePage(models.Model):
    """Some entries of a snapshot, exactly as its readers get them."""

    share = models.ForeignKey(Share, models.CASCADE, related_name="pages", db_index=False)
    number = models.PositiveIntegerField()
    entries = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(name="share_page", fields=["share", "number"])]

    def __str__(self) -> str:
        return f"Page {self.number}"
