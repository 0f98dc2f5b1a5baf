"""Writes the audit log. It outlives purges, so it holds no text of any conversation."""

from uuid import UUID

from django.db import models
from django.db.models import Q, QuerySet

from workspaces.models import AuditAction, AuditRecord, User


def record(
    action: AuditAction,
    *,
    by: User | None,
    workspace_id: UUID | None = None,
    target: models.Model | None = None,
    **details: object,
) -> None:
    """Call it in the transaction of what it records. Without `by`, the system did it."""
    AuditRecord.objects.create(
        action=action,
        actor_id=by.pk if by else None,
        actor=by.email if by else "",
        workspace_id=workspace_id,
        target_kind=target._meta.model_name if target else "",
        target_id=str(target.pk) if target else "",
        details=details,
    )


def records_of(pk: UUID) -> QuerySet[AuditRecord]:
    """Return what was done to, by or in whatever has this id."""
    return AuditRecord.objects.filter(Q(target_id=str(pk)) | Q(actor_id=pk) | Q(workspace_id=pk))
