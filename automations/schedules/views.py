"""REST for automations."""

from uuid import UUID

from django.db.models import Prefetch, QuerySet
from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from automations.schedules import actions, serializers
from automations.schedules.firing import fire_now
from automations.schedules.history import firings_seen_by
from automations.schedules.models import Automation
from automations.schedules.serializers import FiringSerializer
from automations.schedules.times import settle_schedule, upcoming
from automations.schedules.webhook import WebhookView
from core.api import parse
from workspaces.access import person
from workspaces.idempotency import ShownOnce, idempotent


class AutomationViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Automation]):
    """One of your automations, with its next times and its last firing."""

    queryset = Automation.objects.none()
    serializer_class = serializers.AutomationSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Automation]:
        user = person(self.request)
        latest = Prefetch("firings", firings_seen_by(user)[:1], to_attr="latest")
        return actions.automations_of(user).prefetch_related(latest).order_by("-created_at")

    def own(self, pk: UUID) -> UUID:
        return get_object_or_404(actions.automations_of(person(self.request)), pk=pk).pk

    @extend_schema(parameters=[serializers.AutomationFilterSerializer])
    def list(self, request: Request) -> Response:
        """Your automations, the newest first."""
        asked = parse(serializers.AutomationFilterSerializer, request.query_params)
        page = self.paginate_queryset(self.get_queryset().filter(**asked))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        request=serializers.NewAutomationSerializer,
        responses={201: serializers.MadeAutomationSerializer},
    )
    @idempotent
    def create(self, request: Request) -> Response:
        """Make an automation, which runs as you."""
        fields = parse(serializers.NewAutomationSerializer, request.data)
        made = actions.create_automation(user=person(request), **fields)
        shown = self.get_serializer(self.get_queryset().get(pk=made.pk)).data
        if made.secret:
            return ShownOnce(shown, secret=made.secret)
        return Response({**shown, "secret": None}, status=201)

    @extend_schema(request=serializers.AutomationEditSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change, pause or resume an automation. Times that pass while it is paused are dropped."""
        pk = self.own(pk)
        edit = serializers.AutomationEditSerializer(data=request.data, partial=True)
        edit.is_valid(raise_exception=True)
        actions.edit_automation(pk=pk, **edit.validated_data)
        return self.retrieve(request)

    def destroy(self, request: Request, pk: UUID) -> Response:
        """Delete an automation and its history. Its conversations stay."""
        actions.delete_automation(pk=self.own(pk))
        return Response(status=204)

    @extend_schema(
        request=serializers.ScheduleSerializer, responses=serializers.NextTimesSerializer
    )
    @action(detail=False, methods=["post"])
    def preview(self, request: Request) -> Response:
        """The times at which a schedule would fire. Nothing is saved."""
        fields, now = parse(serializers.ScheduleSerializer, request.data), timezone.now()
        unsaved = Automation(**{"time_zone": person(request).time_zone} | fields)
        settle_schedule(unsaved, now)
        return Response({"next_times": upcoming(unsaved, now)})

    @extend_schema(request=serializers.RunNowSerializer, responses={201: FiringSerializer})
    @action(detail=True, methods=["post"])
    @idempotent
    def run(self, request: Request, pk: UUID) -> Response:
        """Fire it now, even if it is paused. Its schedule does not move."""
        firing = fire_now(pk=self.own(pk), **parse(serializers.RunNowSerializer, request.data))
        shown = firings_seen_by(person(request)).get(pk=firing.pk)
        return Response(FiringSerializer(shown).data, status=201)

    @extend_schema(responses=FiringSerializer(many=True))
    @action(detail=True)
    def firings(self, request: Request, pk: UUID) -> Response:
        """Its history, the newest first."""
        rows = firings_seen_by(person(request)).filter(automation=self.own(pk))
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(FiringSerializer(page, many=True).data)

    @extend_schema(request=None, responses=serializers.AutomationSecretSerializer)
    @action(detail=True, methods=["post"])
    def secret(self, request: Request, pk: UUID) -> Response:
        """Make a new secret for its webhook. The old one stops working at once."""
        return Response({"secret": actions.replace_secret(pk=self.own(pk))})


router = routers.SimpleRouter(use_regex_path=False)
router.register("automations", AutomationViewSet, "automation")
urlpatterns = [*router.urls, path("automations/<uuid:pk>/webhook/", WebhookView.as_view())]
