"""Models with their prices and routes, for site admins."""

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from providers import actions
from providers.api.shapes import WholeList
from providers.models import MAX_WINDOW, MIN_WINDOW, Level, Model, Provider
from workspaces.access import IsSiteAdmin, person
from workspaces.idempotency import idempotent

PRICES = ["input_price", "cached_price", "output_price"]
SETTINGS = ["label", "window", "default", "reads_images", "reads_pdfs", "levels", *PRICES, "routes"]


class RouteSerializer(serializers.Serializer[None]):
    provider = serializers.PrimaryKeyRelatedField(
        queryset=Provider.objects.all(), pk_field=serializers.UUIDField()
    )
    name = serializers.CharField(max_length=200, help_text="The provider's id for the model.")


class SiteModelSerializer(serializers.ModelSerializer[Model]):
    routes = RouteSerializer(many=True, read_only=True, help_text="In the order they are tried.")

    class Meta:
        model = Model
        fields = read_only_fields = ["id", "name", *SETTINGS]


class ModelChangeSerializer(serializers.ModelSerializer[Model]):
    routes = RouteSerializer(many=True, required=False, help_text="Replaces the whole list.")
    default = serializers.BooleanField(required=False)

    class Meta:
        model = Model
        fields = SETTINGS
        extra_kwargs = {"label": {"required": False}, "window": {"required": False}}

    def validate_levels(self, levels: list[str]) -> list[str]:
        return [level for level in Level.values if level in levels]


class NewModelSerializer(RouteSerializer):
    label = serializers.CharField(max_length=200, required=False)  # type: ignore[assignment]
    window = serializers.IntegerField(
        min_value=MIN_WINDOW,
        max_value=MAX_WINDOW,
        required=False,
        help_text="In tokens. Left out, it is the published figure or else a safe one.",
    )
    default = serializers.BooleanField(required=False)


@extend_schema(tags=["models"])
@extend_schema_view(
    list=extend_schema(summary="List every model, usable or not"),
    retrieve=extend_schema(summary="Read a model's settings"),
    destroy=extend_schema(summary="Remove a model"),
)
class SiteModelViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Model]):
    permission_classes = [IsSiteAdmin]
    queryset = Model.objects.prefetch_related("routes").order_by("created_at")
    serializer_class = SiteModelSerializer
    pagination_class = WholeList

    @extend_schema(
        summary="Add a model", request=NewModelSerializer, responses={201: SiteModelSerializer}
    )
    @idempotent
    def create(self, request: Request) -> Response:
        """If a model of this name exists, the provider becomes its last fallback."""
        model = actions.add_model(**parse(NewModelSerializer, request.data), by=person(request))
        return Response(SiteModelSerializer(model).data, status=201)

    @extend_schema(summary="Change a model", request=ModelChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        model, fields = self.get_object(), parse(ModelChangeSerializer, request.data)
        if "routes" in fields:
            fields["routes"] = [(route["provider"], route["name"]) for route in fields["routes"]]
        with actions.auditing_models(by=person(request)):
            actions.change_model(model, **fields)
        return Response(SiteModelSerializer(model).data)

    def perform_destroy(self, instance: Model) -> None:
        with actions.auditing_models(by=person(self.request)):
            actions.remove_model(instance)
