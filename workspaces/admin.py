"""People, workspaces and tokens in Django admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm
from django.contrib.auth.models import Group
from django.http import HttpRequest

from workspaces.folders import checked_path
from workspaces.models import Member, ServerFolder, Token, User, Workspace
from workspaces.people import join_some_workspace

admin.site.unregister(Group)


class MemberInline(admin.TabularInline[Member, Any]):
    model = Member
    autocomplete_fields = ["user", "workspace"]
    extra = 1


class PersonCreationForm(AdminUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["email", "name"]


@admin.register(User)
class PersonAdmin(auth_admin.UserAdmin[Any]):
    add_form = PersonCreationForm
    add_fieldsets = [(None, {"fields": ["email", "name", "password1", "password2"]})]
    fieldsets = [(None, {"fields": ["email", "name", "password", "site_admin", "is_active"]})]
    filter_horizontal = []
    inlines = [MemberInline]
    list_display = ["email", "name", "site_admin", "is_active", "last_login"]
    list_filter = ["site_admin", "is_active"]
    ordering = ["email"]
    search_fields = ["email", "name"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            join_some_workspace(form.instance)


@admin.register(Workspace)
class WorkspaceAdmin(admin.ModelAdmin[Workspace]):
    inlines = [MemberInline]
    list_display = ["name", "max_permissions", "created_at"]
    ordering = ["name"]
    search_fields = ["name"]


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
    list_display = ["name", "user", "created_at"]
    readonly_fields = ["user"]
    search_fields = ["name", "user__email"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
