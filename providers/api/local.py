"""The local model, for site admins."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from providers.actions import auditing_models
from providers.local import actions
from providers.local.sources import SUGGESTION, Suggestion, model_label
from providers.models import LocalModel
from workspaces.access import IsSiteAdmin, person
from workspaces.idempotency import idempotent


class SuggestionSerializer(serializers.Serializer[Suggestion]):
    label = serializers.CharField()  # type: ignore[assignment]
    repo = serializers.CharField()
    bytes = serializers.IntegerField()
    licence = serializers.CharField()


class LocalModelSerializer(serializers.ModelSerializer[LocalModel]):
    label = serializers.SerializerMethodField()  # type: ignore[assignment]
    source = serializers.SerializerMethodField(help_text="Send it again to retry or restart.")  # type: ignore[assignment]

    class Meta:
        model = LocalModel
        fields = ["label", "source", "status", "done_bytes", "total_bytes", "error", "provider"]
        read_only_fields = fields

    def get_label(self, local: LocalModel) -> str:
        return model_label(local.repo, local.file)

    def get_source(self, local: LocalModel) -> str:
        return "/".join(filter(None, [local.repo, local.file]))


class LocalStateSerializer(serializers.Serializer[object]):
    suggestion = SuggestionSerializer(help_text="What is set up when no source is given.")
    current = LocalModelSerializer(allow_null=True)


class LocalSourceSerializer(serializers.Serializer[None]):
    source = serializers.CharField(  # type: ignore[assignment]
        max_length=700,
        required=False,
        allow_blank=True,
        help_text="`owner/repo` or `owner/repo/file.gguf` on the model hub, or the full path of a "
        "GGUF file or its folder on the server.",
    )


@extend_schema(tags=["models"])
class LocalModelViewSet(viewsets.ViewSet):
    permission_classes = [IsSiteAdmin]

    @extend_schema(summary="Read the local model's progress", responses=LocalStateSerializer)
    def retrieve(self, request: Request) -> Response:
        actions.wake_if_unattended()  # Makes up for a message that the broker lost.
        return _state()

    @extend_schema(
        summary="Start or replace the local model",
        request=LocalSourceSerializer,
        responses={202: LocalStateSerializer},
    )
    @idempotent
    def create(self, request: Request) -> Response:
        """Fetches llama.cpp and the model, runs it, and adds it. Poll until `ready` or `failed`."""
        with auditing_models(by=person(request)):
            actions.start(**parse(LocalSourceSerializer, request.data))
        return _state(status=202)

    @extend_schema(summary="Stop the local model", request=None, responses=LocalStateSerializer)
    def stop(self, request: Request) -> Response:
        """Ends the server or its set-up. What was downloaded is kept."""
        with auditing_models(by=person(request)):
            actions.stop()
        return _state()

    @extend_schema(summary="Stop and remove the local model", responses={204: None})
    def destroy(self, request: Request) -> Response:
        with auditing_models(by=person(request)):
            actions.remove()
        return Response(status=204)


def _state(status: int = 200) -> Response:
    state = {"suggestion": SUGGESTION, "current": LocalModel.objects.first()}
    return Response(LocalStateSerializer(state).data, status=status)
