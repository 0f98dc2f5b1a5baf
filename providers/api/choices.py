"""The one call here that is for everybody: which models can be picked."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers

from core.api import Pagination
from providers.models import Model
from providers.routing import usable_models


class WholeList(Pagination):
    page_size = 1000  # Pickers and settings show everything at once.


class ModelChoiceSerializer(serializers.ModelSerializer[Model]):
    class Meta:
        model = Model
        fields = read_only_fields = ["id", "name", "label", "window", "default"]
        extra_kwargs = {"name": {"help_text": "What a message gives as its `model`."}}


@extend_schema(tags=["models"], summary="List the models that can be picked")
class ModelChoices(generics.ListAPIView[Model]):
    """Models with at least one provider that is switched on, the default first."""

    serializer_class = ModelChoiceSerializer
    pagination_class = WholeList

    def get_queryset(self) -> QuerySet[Model]:
        return usable_models()

    def paginate_queryset(self, queryset: "QuerySet[Model]") -> list[Model]:  # type: ignore[override]
        page = list(super().paginate_queryset(queryset) or ())
        # While the default's providers are off, the first usable model stands in for it.
        if page and "cursor" not in self.request.query_params:
            page[0].default = True
        return page
