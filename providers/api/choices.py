"""The one call here that is for everybody: which models can be picked."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from providers.api.shapes import whole_list
from providers.models import Model
from providers.routing import usable_models


class ModelChoiceSerializer(serializers.ModelSerializer[Model]):
    class Meta:
        model = Model
        fields = read_only_fields = [
            "id",
            "name",
            "label",
            "window",
            "default",
            "reads_images",
            "reads_pdfs",
        ]
        extra_kwargs = {"name": {"help_text": "What a message gives as its `model`."}}


class ModelChoiceViewSet(viewsets.GenericViewSet[Model]):
    serializer_class = ModelChoiceSerializer
    filter_backends = []

    @extend_schema(tags=["models"], summary="List the models that can be picked")
    def list(self, request: Request) -> Response:
        """Models with at least one provider that is switched on, the default first."""
        models = list(usable_models())
        if models:
            models[0].default = True  # It stands in while the real default's providers are off.
        return whole_list(ModelChoiceSerializer(models, many=True).data)
