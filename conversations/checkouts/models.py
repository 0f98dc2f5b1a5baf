"""The row of a checkout. `Conversation.checkout` is the one in use, or None."""

from uuid import uuid4

from django.db import models

from sandboxes.client import Sandbox
from sandboxes.opening import sandbox_for
from workspaces.models import Project


class Checkout(models.Model):
    """A branch, and the sandbox that holds it. It is kept if its conversation moves away."""

    id = models.UUIDField(primary_key=True, default=uuid4, help_text="Its sandbox's key.")
    conversation = models.ForeignKey(
        "conversations.Conversation", models.CASCADE, related_name="checkouts", db_index=False
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="checkouts")
    branch = models.CharField()
    base = models.CharField(help_text="The branch that it starts from, and that Sync brings in.")
    cloned = models.BooleanField(default=False)
    set_up = models.BooleanField(default=False, help_text="The project's script has been run.")
    pushed = models.BooleanField(default=False, help_text="The branch has reached the server.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_checkout", fields=["conversation", "project"])
        ]

    def __str__(self) -> str:
        return self.branch

    @property
    def sandbox(self) -> Sandbox:
        """Reading this may query the database."""
        return sandbox_for(self.pk, self.project.workspace, self.project)
