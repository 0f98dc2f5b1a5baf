"""Everybody's API tokens in Django admin, where they can be revoked."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from cubeplex.removal import remove_token
from workspaces.models import Token


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    list_display = ["name", "owner", "scopes", "expires_at", "last_used_at", "created_at"]
    list_select_related = ["user__service_of"]
    readonly_fields = ["user", "scopes", "workspace", "permissions", "expires_at", "last_used_at"]
    search_fields = ["name", "user__email"]

    def owner(self, token: Token) -> str:
        workspace = token.user.service_of
        return f"A service of {workspace}" if workspace else token.user.email

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: Any, obj: Token) -> None:
        remove_token(obj, by=request.user)

    def delete_queryset(self, request: Any, queryset: QuerySet[Token]) -> None:
        for token in queryset:
            remove_token(token, by=request.user)
