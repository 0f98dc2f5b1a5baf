"""The audit log in Django admin, which can be read and never changed."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from core.ids import id_in
from core.text import storable
from workspaces.admin_filters import PersonFilter, WorkspaceFilter
from workspaces.audit import records_of
from workspaces.models import AuditRecord, User

KINDS = {"user": "Person", "sitepolicy": "Site policy"}


class ActorFilter(PersonFilter):
    field = "actor_id"


@admin.register(AuditRecord)
class AuditAdmin(admin.ModelAdmin[AuditRecord]):
    fields = ["when", "who", "action", "what", "workspace_id", "particulars"]
    list_display = ["when", "who", "action", "what", "particulars"]
    list_filter = [ActorFilter, WorkspaceFilter, "created_at", "action"]
    ordering = ["-created_at"]
    search_fields = ["target_id"]
    search_help_text = "An email, or the id of a person, a workspace or anything that was acted on."
    sortable_by = ()

    def has_add_permission(self, request: HttpRequest, obj: AuditRecord | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": "Audit log", "is_nav_sidebar_enabled": False}
        return super().changelist_view(request, context)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AuditRecord], search_term: str
    ) -> tuple[QuerySet[AuditRecord], bool]:
        if not (term := storable(search_term).strip()):
            return queryset, False
        people = User.objects.filter(email=term.lower()).values_list("pk", flat=True)
        if pk := id_in(term) or people.first():
            return queryset & records_of(pk), False
        return queryset.filter(target_id=term), False

    @admin.display(description="When (UTC)")
    def when(self, record: AuditRecord) -> str:
        return f"{record.created_at:%Y-%m-%d %H:%M:%S}"

    def who(self, record: AuditRecord) -> str:
        return record.actor

    def what(self, record: AuditRecord) -> str:
        kind = KINDS.get(record.target_kind, record.target_kind.capitalize())
        return (
            format_html("{} {}", kind, _linked(record.target_id))
            if id_in(record.target_id)
            else kind
        )

    @admin.display(description="Details")
    def particulars(self, record: AuditRecord) -> str:
        pairs = ((k.replace("_", " "), _linked(_words(v))) for k, v in record.details.items())
        return format_html_join("", '<div><span class="quiet">{}</span> {}</div>', pairs)


def _linked(text: str) -> str:
    """Shorten an id, and let it lead to what it names."""
    if str(id_in(text)) != text:
        return text
    link = '<a href="{0}?q={1}" title="{1}"><code>{2}</code></a>'
    return format_html(link, reverse("admin:find"), text, text[:8])


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_words(each)}" for name, each in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value)
