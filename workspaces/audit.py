"""Writes the audit log. It outlives purges, so it holds no text of any conversation."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.db.models import Q, QuerySet

from workspaces.models import AuditAction, AuditRecord, User, Workspace

NOT_SETTINGS = ("_state", "id", "workspace_id", "created_at")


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
        target_kind=str(target._meta.model_name) if target else "",
        target_id=str(target.pk) if target else "",
        details=details,
    )


def records_of(pk: UUID) -> QuerySet[AuditRecord]:
    """Return what was done to, by or in whatever has this id."""
    return AuditRecord.objects.filter(Q(target_id=str(pk)) | Q(actor_id=pk) | Q(workspace_id=pk))


@contextmanager
def auditing(*rows: QuerySet[Any], by: User | None) -> Iterator[None]:
    """Record which of these rows of settings the block adds, changes or removes, and which fields.

    Deferred fields are ignored, and annotations count as fields. Only switches and choices are
    recorded with their values, so no secret can be.
    """
    with transaction.atomic():
        before = _read(rows)
        yield
        after = _read(rows)
        for row in before:
            if row not in after:
                _record_setting(row, "removed", by)
        for row in after:
            old = before.get(row)
            changed = {k: v for k, v in after[row].items() if (v != old[k] if old else v)}
            if changed or old is None:
                plain = {k: v for k, v in changed.items() if k in _switches_and_choices(row)}
                change = "changed" if old else "added"
                _record_setting(row, change, by, fields=sorted(changed), values=plain)


def _read(rows: Iterable[QuerySet[Any]]) -> dict[models.Model, dict[str, Any]]:
    return {
        row: {name: value for name, value in vars(row).items() if name not in NOT_SETTINGS}
        for some in rows
        for row in some.select_for_update(of=["self"], no_key=True)
    }


def _switches_and_choices(row: models.Model) -> set[str]:
    fields = row._meta.fields
    return {each.name for each in fields if each.choices or isinstance(each, models.BooleanField)}


def _record_setting(row: models.Model, change: str, by: User | None, **details: object) -> None:
    record(
        AuditAction.SETTINGS_CHANGED,
        by=by,
        workspace_id=row.pk if isinstance(row, Workspace) else getattr(row, "workspace_id", None),
        target=row,
        change=change,
        name=str(row),
        **details,
    )
