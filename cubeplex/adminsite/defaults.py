"""What holds for every model in Django admin, unless its own page says otherwise."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from core.admin_lists import CappedPaginator
from workspaces import audit
from workspaces.models import AuditAction, Workspace

UNNAMED_APPS = {"conversations", "artifacts"}  # Their names are text that a purge must erase.


def audit_log_of(pk: object) -> str:
    return f"{reverse('admin:workspaces_auditrecord_changelist')}?{urlencode({'q': str(pk)})}"


class Defaults(admin.ModelAdmin[Any]):
    list_per_page = 50
    paginator = CappedPaginator
    # Each of these would count the whole table.
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    # The audit log takes the place of Django's own, which would keep a conversation's title.
    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        _record(AuditAction.ADMIN_ADDED, request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        if message:
            _record(AuditAction.ADMIN_CHANGED, request, obj, message)

    def log_deletions(self, request: HttpRequest, queryset: Iterable[Any]) -> Any:
        for each in queryset:
            _record(AuditAction.ADMIN_DELETED, request, each, "")

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return redirect(audit_log_of(object_id))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Say what stands in the way without loading it: it may be all that a person wrote."""
        for relation in self.opts.related_objects:
            if relation.on_delete is models.PROTECT:
                rows = relation.related_model._base_manager
                if rows.filter(**{f"{relation.field.name}__in": objs}).exists():
                    return [], {}, set(), [f"Its {rows.model._meta.verbose_name_plural}"]
        return super().get_deleted_objects(objs, request)


def _record(action: AuditAction, request: Any, target: models.Model, message: Any) -> None:
    details = {"change": message if isinstance(message, str) else "; ".join(_changes(message))}
    if target._meta.app_label not in UNNAMED_APPS:
        details["name"] = str(target)
    workspace = getattr(target, "workspace_id", None)
    audit.record(
        action,
        by=request.user,
        workspace_id=target.pk if isinstance(target, Workspace) else workspace,
        target=target,
        **{name: text for name, text in details.items() if text},
    )


def _changes(message: list[dict[str, Any]]) -> Iterable[str]:
    """Django's account of a form names the fields that changed, and never their values."""
    for change in message:
        for verb, what in change.items():
            parts = [what.get("name"), what.get("object"), ", ".join(what.get("fields", ()))]
            if any(parts):
                yield " ".join([verb.capitalize(), *filter(None, parts)])
