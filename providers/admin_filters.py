"""Filters a list in Django admin by the model or the provider that its rows name."""

from typing import Any

from django.db.models import QuerySet

from core.admin_lists import MenuFilter
from providers.models import Model, Provider


class ModelFilter(MenuFilter):
    title = parameter_name = field = "model"

    def options(self) -> QuerySet[Any, tuple[Any, str]]:
        return Model.objects.order_by("name").values_list("name", "name")


class ProviderFilter(MenuFilter):
    title = parameter_name = field = "provider"

    def options(self) -> QuerySet[Any, tuple[Any, str]]:
        return Provider.objects.order_by("name").values_list("name", "name")
