"""REST for a member's own webhooks and their deliveries."""

from typing import Any
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from automations.hooks import actions
from automations.hooks.models import Webhook, WebhookDelivery, WebhookEvent
from core.api import parse
from workspaces.access import person, workspaces_of
from workspaces.idempotency import ShownOnce, idempotent
from workspaces.models import Member


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    events = serializers.ListField(
        child=serializers.ChoiceField(
            WebhookEvent.values,
            error_messages={"invalid_choice": f"Use {', '.join(WebhookEvent.values)}."},
        ),
        allow_empty=False,
        error_messages={"empty": "Choose at least one event."},
    )
    last_status = serializers.ChoiceField(
        WebhookDelivery.Status.values,
        read_only=True,
        allow_null=True,
        help_text="That of its newest delivery.",
    )

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "enabled", "last_status", "created_at"]

    def validate_events(self, events: list[str]) -> list[str]:
        return [event for event in WebhookEvent.values if event in events]


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(allow_null=True, help_text="Shown once: null in a repeat.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class WebhookTrySerializer(serializers.Serializer[None]):
    at = serializers.DateTimeField()
    status = serializers.IntegerField(allow_null=True, help_text="The receiver's, if it answered.")
    error = serializers.CharField(allow_blank=True, help_text="Empty for a success.")
    milliseconds = serializers.IntegerField()


class WebhookDeliverySerializer(serializers.ModelSerializer[WebhookDelivery]):
    log = WebhookTrySerializer(many=True, read_only=True, help_text="Its tries, oldest first.")

    class Meta:
        model = WebhookDelivery
        fields = ["id", "event", "conversation", "body", "status", "due_at", "log", "created_at"]
        read_only_fields = fields


def _owner(request: Request, workspace_id: UUID) -> Member:
    workspace = get_object_or_404(workspaces_of(person(request)), pk=workspace_id)
    return get_object_or_404(workspace.members.all(), user=person(request))


class WebhookViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet[Webhook],
):
    """Your webhooks in a workspace. Each tells only of the conversations that you can see."""

    queryset = Webhook.objects.none()
    serializer_class = WebhookSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Webhook]:
        owner = _owner(self.request, self.kwargs["workspace_id"])
        log = actions.deliveries_shown(person(self.request)).filter(webhook=OuterRef("pk"))
        newest = Subquery(log.values("status")[:1])
        return owner.webhooks.annotate(last_status=newest).order_by("created_at")

    @extend_schema(responses={201: NewWebhookSerializer})
    @idempotent
    def create(self, request: Request, workspace_id: UUID) -> Response:
        owner = _owner(request, workspace_id)
        webhook = actions.add_webhook(owner=owner, **parse(WebhookSerializer, request.data))
        return ShownOnce(WebhookSerializer(webhook).data, secret=webhook.secret)

    def partial_update(self, request: Request, **_: Any) -> Response:
        webhook, asked = self.get_object(), WebhookSerializer(data=request.data, partial=True)
        asked.is_valid(raise_exception=True)
        actions.edit_webhook(webhook, **asked.validated_data)
        return Response(WebhookSerializer(self.get_object()).data)

    def perform_destroy(self, instance: Webhook) -> None:
        actions.remove_webhook(instance)

    @extend_schema(request=None, responses={201: NewWebhookSerializer})
    @action(detail=True, methods=["post"])
    @idempotent
    def secret(self, request: Request, **_: Any) -> Response:
        """Replace the secret. Every try from now on is signed with the new one."""
        webhook = self.get_object()
        return ShownOnce(WebhookSerializer(webhook).data, secret=actions.replace_secret(webhook))

    @extend_schema(request=None, responses={202: WebhookDeliverySerializer})
    @action(detail=True, methods=["post"])
    @idempotent
    def test(self, request: Request, **_: Any) -> Response:
        """Queue a `webhook.test` event."""
        delivery = actions.send_test(self.get_object())
        return Response(WebhookDeliverySerializer(delivery).data, status=202)


class DeliveryViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[WebhookDelivery]
):
    """A webhook's deliveries, the newest first."""

    queryset = WebhookDelivery.objects.none()
    serializer_class = WebhookDeliverySerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[WebhookDelivery]:
        owner = _owner(self.request, self.kwargs["workspace_id"])
        webhook = get_object_or_404(owner.webhooks.all(), pk=self.kwargs["webhook_id"])
        return actions.deliveries_shown(person(self.request)).filter(webhook=webhook)

    @extend_schema(request=None, responses={202: WebhookDeliverySerializer})
    @action(detail=True, methods=["post"])
    def redeliver(self, request: Request, **_: Any) -> Response:
        """Send it again now, with the same body and `webhook-id`."""
        actions.redeliver(self.get_object())
        return Response(WebhookDeliverySerializer(self.get_object()).data, status=202)


WEBHOOKS = "workspaces/<uuid:workspace_id>/webhooks"
router = routers.SimpleRouter(use_regex_path=False)
router.register(WEBHOOKS, WebhookViewSet)
router.register(f"{WEBHOOKS}/<uuid:webhook_id>/deliveries", DeliveryViewSet)
urlpatterns = router.urls
