"""Server folders in Django admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from workspaces.folders import checked_path
from workspaces.models import ServerFolder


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
