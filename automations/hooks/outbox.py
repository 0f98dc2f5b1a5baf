"""Stores each event in the transaction that causes it, and hands it to one sender at a time."""

from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from typing_extensions import TypedDict

from automations.hooks.models import Webhook, WebhookDelivery
from conversations.models import Conversation
from conversations.visibility import ANY_MEMBER, common_reader, find_visible
from core import jobs
from core.formats import to_json
from sandboxes.models import private_hosts

Status = WebhookDelivery.Status

RETRY_AFTER = [10, 60, 5 * 60, 30 * 60, 2 * 3600, 6 * 3600, 15 * 3600]  # Seconds.
LEASE = timedelta(minutes=1)  # After which a killed sender's try is made again.
KEPT_FOR = timedelta(days=14)
LOGGED_TRIES = 20
PRUNE_BATCH = 5000


class Outcome(TypedDict):
    """`status` is the receiver's, if it answered. `error` is empty for a success."""

    status: int | None
    error: str
    milliseconds: int


class Claim(NamedTuple):
    delivery: WebhookDelivery
    private_hosts: list[str]


def store(conversation: Conversation, event: str, facts: dict[str, Any]) -> None:
    """Queue the event for each webhook that wants it and whose owner can see the conversation."""
    wanting = conversation.workspace.webhooks.filter(enabled=True, events__contains=[event])
    if (reader := common_reader(conversation)) != ANY_MEMBER:
        wanting = wanting.filter(owner__user=reader)
    if webhooks := list(wanting.values_list("pk", flat=True)):
        about = {
            "id": conversation.pk,
            "title": conversation.title,
            "workspace": conversation.workspace_id,
            "project": conversation.project_id,
        }
        queue(webhooks, event, {"conversation": about, **facts}, conversation.pk)


def queue(
    webhooks: list[UUID], event: str, data: dict[str, Any], conversation: UUID | None = None
) -> list[WebhookDelivery]:
    body = to_json({"type": event, "timestamp": timezone.now(), "data": data}).decode()
    deliveries = WebhookDelivery.objects.bulk_create(
        WebhookDelivery(webhook_id=each, conversation_id=conversation, event=event, body=body)
        for each in webhooks
    )
    wake()
    return deliveries


def wake() -> None:
    transaction.on_commit(lambda: jobs.wake("automations.deliver_webhooks"), robust=True)


def due_webhooks() -> list[UUID]:
    due = WebhookDelivery.objects.filter(due_at__lte=timezone.now())
    return list(due.values_list("webhook", flat=True).distinct())


def claim(webhook_id: UUID) -> Claim | None:
    """Take the webhook's longest-due delivery, failing on the way any that may not be sent."""
    due = WebhookDelivery.objects.filter(webhook=webhook_id, due_at__lte=timezone.now())
    locked = due.select_for_update(of=["self"], skip_locked=True).order_by("due_at")
    while True:
        with transaction.atomic():
            if (delivery := locked.select_related("webhook__owner__user").first()) is None:
                return None
            if reason := _why_withheld(delivery, delivery.webhook):
                delivery.status, delivery.due_at = Status.FAILED, None
                _log(delivery, Outcome(status=None, error=f"Not sent: {reason}", milliseconds=0))
                continue
            delivery.due_at, delivery.tries = timezone.now() + LEASE, delivery.tries + 1
            delivery.save(update_fields=["due_at", "tries"])
            return Claim(delivery, private_hosts())


@transaction.atomic
def settle(claimed: WebhookDelivery, outcome: Outcome) -> None:
    delivery = WebhookDelivery.objects.select_for_update().filter(pk=claimed.pk).first()
    if delivery is None:
        return
    if delivery.due_at == claimed.due_at:  # Otherwise it has since been queued or claimed again.
        if not outcome["error"]:
            delivery.status, delivery.due_at = Status.DELIVERED, None
        elif delivery.tries > len(RETRY_AFTER):
            delivery.status, delivery.due_at = Status.FAILED, None
        else:
            delivery.due_at = timezone.now() + timedelta(seconds=RETRY_AFTER[delivery.tries - 1])
    _log(delivery, outcome)


def prune() -> None:
    old = WebhookDelivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    while batch := list(old.values_list("pk", flat=True)[:PRUNE_BATCH]):
        old.filter(pk__in=batch).delete()


def _why_withheld(delivery: WebhookDelivery, webhook: Webhook) -> str:
    owner = webhook.owner.user
    if not webhook.enabled:
        return "the webhook was switched off."
    if not webhook.secret:
        return "the secret can no longer be read. Make a new one."
    if not owner.is_active:
        return "your account was deactivated."
    if delivery.conversation_id and not find_visible(owner, delivery.conversation_id):
        return "you could no longer see the conversation."
    return ""


def _log(delivery: WebhookDelivery, outcome: Outcome) -> None:
    delivery.log = [*delivery.log, {"at": timezone.now().isoformat(), **outcome}][-LOGGED_TRIES:]
    delivery.save(update_fields=["status", "due_at", "log"])
