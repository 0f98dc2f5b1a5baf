"""Server folders and tokens in Django admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from workspaces.folders import checked_path
from workspaces.models import ServerFolder, Token
from workspaces.tokens import revoke_token


class FolderForm(forms.ModelForm[ServerFolder]):
    def clean_path(self) -> str:
        return checked_path(self.cleaned_data["path"])


@admin.register(ServerFolder)
class FolderAdmin(admin.ModelAdmin[ServerFolder]):
    form = FolderForm
    autocomplete_fields = ["workspace"]
    list_display = ["path", "workspace"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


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
        revoke_token(obj, by=request.user)

    def delete_queryset(self, request: Any, queryset: QuerySet[Token]) -> None:
        for token in queryset:
            revoke_token(token, by=request.user)
