"""Automations and their firings as the API reads and writes them."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from automations.schedules.history import OUTCOMES
from automations.schedules.models import Automation, Firing, Trigger
from automations.schedules.times import SCHEDULE, SHOWN, upcoming
from core import home

SETTINGS = ["name", "prompt", *SCHEDULE, "conversation", "project", "permissions", "model"]


class MomentField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        return value  # One without an offset is in the automation's time zone.


class ScheduleSerializer(serializers.ModelSerializer[Automation]):
    at = MomentField(
        required=False, allow_null=True, help_text="For `once`. With no offset, in `time_zone`."
    )
    time_zone = serializers.CharField(
        required=False, max_length=64, help_text="By default, your own."
    )

    class Meta:
        model = Automation
        fields = SCHEDULE


class AutomationEditSerializer(ScheduleSerializer):
    conversation = serializers.UUIDField(
        source="conversation_id",
        required=False,
        allow_null=True,
        help_text="Without one, each firing starts a new conversation.",
    )
    project = serializers.UUIDField(
        source="project_id", required=False, allow_null=True, help_text="For new conversations."
    )

    class Meta(ScheduleSerializer.Meta):
        fields = [*SETTINGS, "paused"]


class NewAutomationSerializer(AutomationEditSerializer):
    workspace = serializers.UUIDField()

    class Meta(ScheduleSerializer.Meta):
        fields = ["workspace", *SETTINGS, "paused"]


class FiringSerializer(serializers.ModelSerializer[Firing]):
    outcome = serializers.ChoiceField(OUTCOMES, help_text="Its run's status, once it has a run.")
    reason = serializers.CharField(help_text="Why it was skipped, or failed.")
    title = serializers.CharField(
        allow_null=True, help_text="Its conversation's, while you may see that."
    )

    class Meta:
        model = Firing
        fields = ["id", "cause", "outcome", "reason", "conversation", "title", "created_at"]
        read_only_fields = fields


class AutomationSerializer(serializers.ModelSerializer[Automation]):
    next_times = serializers.SerializerMethodField()
    webhook_url = serializers.SerializerMethodField()
    has_secret = serializers.SerializerMethodField()
    last = serializers.SerializerMethodField()

    class Meta:
        model = Automation
        fields = ["id", "workspace", *SETTINGS, "paused", "created_at"]
        fields += ["next_times", "webhook_url", "has_secret", "last"]
        read_only_fields = fields

    def get_next_times(self, automation: Automation) -> list[datetime]:
        if automation.next_at is None:
            return []
        after = max(automation.next_at, timezone.now())
        return [automation.next_at, *upcoming(automation, after, SHOWN - 1)]

    def get_webhook_url(self, automation: Automation) -> str | None:
        if automation.trigger != Trigger.WEBHOOK:
            return None
        site = home.PUBLIC_URL or self.context["request"].build_absolute_uri("/")
        return f"{site.rstrip('/')}/api/v1/automations/{automation.pk}/webhook/"

    def get_has_secret(self, automation: Automation) -> bool:
        return bool(automation.secret)

    @extend_schema_field(FiringSerializer(allow_null=True))
    def get_last(self, automation: Any) -> Any:
        return FiringSerializer(automation.latest[0]).data if automation.latest else None


class AutomationSecretSerializer(serializers.Serializer[None]):
    secret = serializers.CharField(allow_null=True, help_text="A webhook's. It is shown once.")


class MadeAutomationSerializer(AutomationSerializer):
    secret = serializers.CharField(allow_null=True, help_text="A webhook's. It is shown once.")

    class Meta(AutomationSerializer.Meta):
        fields = [*AutomationSerializer.Meta.fields, "secret"]


class NextTimesSerializer(serializers.Serializer[None]):
    next_times = serializers.ListField(child=serializers.DateTimeField())


class RunNowSerializer(serializers.Serializer[None]):
    payload = serializers.CharField(
        required=False, allow_blank=True, help_text="Stands in for a webhook's body."
    )


class AutomationFilterSerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField(required=False)
