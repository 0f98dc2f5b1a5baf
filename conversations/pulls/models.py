"""What is known of a conversation's latest pull request."""

from django.db import models
from django.utils import timezone
from typing_extensions import TypedDict


class PullState(models.TextChoices):
    DRAFT = "draft"
    READY = "ready"
    MERGED = "merged"
    CLOSED = "closed"


OPEN = (PullState.DRAFT, PullState.READY)


class PullRequestLink(TypedDict):
    number: int
    url: str
    state: PullState
    problem: str  # Why GitHub could not be read, the last time that it was tried.


class PullRequest(models.Model):
    conversation = models.OneToOneField(
        "conversations.Conversation", models.CASCADE, related_name="+"
    )
    repository = models.ForeignKey("workspaces.Repository", models.CASCADE, related_name="pulls")
    number = models.PositiveIntegerField()
    node_id = models.CharField(help_text="Its name in GitHub's GraphQL API.")
    state = models.CharField(choices=PullState)
    version = models.PositiveIntegerField(default=0, help_text="Raised by whatever is stored.")
    etag = models.CharField(blank=True, help_text="Rereading what has not changed is free.")
    check_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"#{self.number}"
