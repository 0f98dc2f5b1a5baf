"""Presets and providers, for site admins."""

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from providers import actions, probes
from providers.api.shapes import WholeList, whole_list
from providers.models import Provider
from providers.presets import BY_ID, PRESETS, Preset, preset_of
from workspaces.access import IsSiteAdmin, person
from workspaces.idempotency import idempotent


class PresetSerializer(serializers.Serializer[Preset]):
    id = serializers.CharField()
    name = serializers.CharField()
    summary = serializers.CharField()
    base_url = serializers.CharField()
    hosted = serializers.BooleanField(help_text="A company runs it, and it needs a key.")
    key_page = serializers.CharField(help_text="Where a key can be made.")
    key_variable = serializers.CharField()
    key_found = serializers.BooleanField(help_text="The server's environment has `key_variable`.")


class ProviderSerializer(serializers.ModelSerializer[Provider]):
    preset = serializers.SerializerMethodField()
    has_key = serializers.SerializerMethodField(help_text="The key itself is never shown.")
    local = serializers.SerializerMethodField(help_text="It belongs to the local model.")

    class Meta:
        model = Provider
        fields = ["id", "name", "preset", "base_url", "has_key", "enabled", "local"]
        read_only_fields = fields

    def get_preset(self, provider: Provider) -> str:
        return preset_of(provider).id

    def get_has_key(self, provider: Provider) -> bool:
        return bool(provider.api_key)

    def get_local(self, provider: Provider) -> bool:
        return hasattr(provider, "local")


class ConnectionSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=100, required=False, allow_blank=True)
    base_url = serializers.CharField(max_length=500, required=False, allow_blank=True)
    api_key = serializers.CharField(max_length=8000, required=False, allow_blank=True)


class NewProviderSerializer(ConnectionSerializer):
    preset = serializers.ChoiceField(list(BY_ID), help_text="Supplies what is left out.")
    key_from_environment = serializers.BooleanField(
        required=False, help_text="Use the preset's `key_variable`. Only at the preset's address."
    )


class ProviderChangeSerializer(ConnectionSerializer):
    enabled = serializers.BooleanField(required=False)


class OfferSerializer(serializers.Serializer[None]):
    name = serializers.CharField(help_text="The provider's id for the model.")
    label = serializers.CharField()  # type: ignore[assignment]
    window = serializers.IntegerField()
    reported = serializers.BooleanField(help_text="The window is the server's word, not a guess.")


class TrialSerializer(serializers.Serializer[None]):
    model = serializers.CharField(max_length=200, write_only=True, help_text="The provider's id.")
    reply = serializers.CharField(read_only=True)
    seconds = serializers.FloatField(read_only=True)
    window = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="Where the call revealed it."
    )


@extend_schema(tags=["models"])
class PresetViewSet(viewsets.GenericViewSet[Provider]):
    permission_classes = [IsSiteAdmin]
    serializer_class = PresetSerializer  # type: ignore[assignment]
    filter_backends = []

    @extend_schema(summary="List the providers that can be added by name")
    def list(self, request: Request) -> Response:
        return whole_list(PresetSerializer(PRESETS, many=True).data)  # type: ignore[arg-type]


@extend_schema(tags=["models"])
@extend_schema_view(
    list=extend_schema(summary="List providers"),
    retrieve=extend_schema(summary="Read a provider"),
    destroy=extend_schema(summary="Remove a provider, and the models that only it serves"),
)
class ProviderViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Provider]):
    permission_classes = [IsSiteAdmin]
    queryset = Provider.objects.select_related("local").order_by("created_at")
    serializer_class = ProviderSerializer
    pagination_class = WholeList

    @extend_schema(
        summary="Add a provider", request=NewProviderSerializer, responses={201: ProviderSerializer}
    )
    @idempotent
    def create(self, request: Request) -> Response:
        fields = parse(NewProviderSerializer, request.data)
        with actions.auditing_models(by=person(request)):
            provider = actions.add_provider(preset=BY_ID[fields.pop("preset")], **fields)
        return Response(ProviderSerializer(provider).data, status=201)

    @extend_schema(summary="Change or switch off a provider", request=ProviderChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """A saved key never follows the address to another server: send `api_key` with it."""
        provider = self.get_object()
        with actions.auditing_models(by=person(request)):
            actions.change_provider(provider, **parse(ProviderChangeSerializer, request.data))
        return Response(ProviderSerializer(provider).data)

    def perform_destroy(self, instance: Provider) -> None:
        with actions.auditing_models(by=person(self.request)):
            actions.remove_provider(instance)

    @extend_schema(summary="List what a provider offers", responses=OfferSerializer(many=True))
    @action(detail=True)
    def offers(self, request: Request, pk: str) -> Response:
        """Asks the provider. Empty if it keeps no list; 424 if the address or key is at fault."""
        return whole_list(probes.ask_offers(self.get_object()))

    @extend_schema(summary="Test a connection", request=TrialSerializer, responses=TrialSerializer)
    @action(detail=True, methods=["post"])
    def test(self, request: Request, pk: str) -> Response:
        """Makes one small, real model call. If that fails, the answer is 424 with the cause."""
        name = parse(TrialSerializer, request.data)["model"]
        return Response(probes.ask_trial(self.get_object(), name))
