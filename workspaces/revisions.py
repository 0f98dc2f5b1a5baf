"""Marks a change to what the agent is offered, so that workers can keep a prompt until then."""

from uuid import UUID, uuid4

from workspaces.models import Workspace


def revise(workspace_id: UUID) -> None:
    """Call this in the transaction that makes the change."""
    Workspace.objects.filter(pk=workspace_id).update(revision=uuid4())


def revise_all() -> None:
    Workspace.objects.update(revision=uuid4())
