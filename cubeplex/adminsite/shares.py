"""Share links in Django admin, where any of them can be revoked."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from conversations.shares.actions import revoke
from conversations.shares.models import Share
from core.ids import id_in
from workspaces.admin_filters import PersonFilter


class MakerFilter(PersonFilter):
    field = "maker"


@admin.register(Share)
class ShareAdmin(admin.ModelAdmin[Share]):
    actions = ["revoke_selected"]
    fields = ["title", "conversation", "maker", "public", "detailed", "created_at"]
    list_display = ["created_at", "title", "maker", "public", "detailed"]
    list_filter = ["public", MakerFilter]
    list_select_related = ["maker"]
    ordering = ["-created_at"]
    search_fields = ["id"]
    search_help_text = "A link, or the id of its conversation."
    sortable_by = ()
    view_on_site = False

    def has_add_permission(self, request: HttpRequest, obj: Share | None = None) -> bool:
        return False

    has_change_permission = has_add_permission

    def get_actions(self, request: HttpRequest) -> Any:
        return {k: v for k, v in super().get_actions(request).items() if k != "delete_selected"}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Share], search_term: str
    ) -> tuple[QuerySet[Share], bool]:
        if not (pasted := id_in(search_term)):
            return queryset.none() if search_term.strip() else queryset, False
        return queryset.filter(Q(pk=pasted) | Q(conversation=pasted)), False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return ["Its snapshot"], {"share links": 1}, set(), []

    def delete_model(self, request: Any, obj: Share) -> None:
        revoke(Share.objects.filter(pk=obj.pk), by=request.user)

    @admin.action(description="Revoke selected links")
    def revoke_selected(self, request: Any, queryset: QuerySet[Share]) -> None:
        count = revoke(queryset, by=request.user)
        self.message_user(request, f"Revoked {count} link{'s' * (count != 1)}.")
