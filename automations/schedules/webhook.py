"""Receives an automation's webhook, signed as Standard Webhooks lays down."""

from uuid import UUID

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from automations.schedules.firing import MAX_PAYLOAD_BYTES, check_size, fire_now
from automations.schedules.models import Automation, Trigger
from core.errors import RefusalError
from core.text import storable

HEADERS = ("webhook-id", "webhook-timestamp", "webhook-signature")
MAX_HEADER = 255


class FiredSerializer(serializers.Serializer[None]):
    firing = serializers.IntegerField()


class WebhookView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(
        request={"application/json": OpenApiTypes.ANY},
        parameters=[OpenApiParameter(name, location="header", required=True) for name in HEADERS],
        responses={202: FiredSerializer},
    )
    def post(self, request: Request, pk: UUID) -> Response:
        """Fire an automation. The body, JSON or any other text, reaches the agent as data."""
        headers = {name: _header(request, name) for name in HEADERS}
        listening = Automation.objects.filter(trigger=Trigger.WEBHOOK)
        automation = get_object_or_404(listening, pk=pk)
        body = request.stream.read(MAX_PAYLOAD_BYTES + 1) if request.stream else b""
        check_size(len(body))
        _verify(automation.secret, body, headers)
        try:
            payload = storable(body.decode())
        except UnicodeDecodeError:
            raise RefusalError("invalid", "The payload must be text in UTF-8.") from None
        firing = fire_now(pk=pk, payload=payload, delivery=headers["webhook-id"])
        return Response({"firing": firing.pk}, status=202)


def _header(request: Request, name: str) -> str:
    value = request.headers.get(name, "")
    if not (0 < len(value) <= MAX_HEADER and value.isascii() and value.isprintable()):
        sentence = f"Send the header {name}, in up to {MAX_HEADER} ASCII characters."
        raise RefusalError("unsigned", sentence)
    return value


def _verify(secret: str, body: bytes, headers: dict[str, str]) -> None:
    from standardwebhooks import Webhook, WebhookVerificationError

    if not secret:
        sentence = "This automation has no secret. Its owner must make one."
        raise RefusalError("bad_signature", sentence, status=401)
    try:
        Webhook(secret).verify(body, headers, json_parse=False)
    except WebhookVerificationError as error:
        sentence = f"{error}. Sign with the automation's secret, within 5 minutes of sending."
        raise RefusalError("bad_signature", sentence, status=401) from None
