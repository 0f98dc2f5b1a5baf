"""Filters any list in Django admin by workspace or by person. A subclass names the field."""

from typing import Any

from django.db.models import QuerySet

from core.admin_lists import MenuFilter
from workspaces.models import User, Workspace


class WorkspaceFilter(MenuFilter):
    title = parameter_name = "workspace"
    field = "workspace_id"

    def options(self) -> QuerySet[Any, tuple[Any, str]]:
        return Workspace.objects.order_by("name").values_list("pk", "name")


class PersonFilter(MenuFilter):
    title = parameter_name = "person"
    field = "person_id"

    def options(self) -> QuerySet[Any, tuple[Any, str]]:
        return User.objects.order_by("email").values_list("pk", "email")
