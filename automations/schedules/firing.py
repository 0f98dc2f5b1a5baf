"""Fires automations. The claim, the message and the record of it are one transaction."""

import logging
from datetime import timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import Throttled

from automations.schedules.actions import holding, locking
from automations.schedules.models import Automation, Cause, Firing
from automations.schedules.times import following
from conversations.changes import changing
from conversations.details import Automated
from conversations.lifecycle import create_conversation
from conversations.messages import Draft, accept
from conversations.visibility import find_visible
from core.api import INTERNAL, as_refusal
from core.database import OUTAGES
from core.errors import RefusalError
from workspaces.access import projects_of

logger = logging.getLogger(__name__)

MAX_PAYLOAD_BYTES = 64 * 1024
MAX_AN_HOUR = 60
KEPT = 200  # Over an hour's worth, and so longer than any signature lasts.
HOUR = timedelta(hours=1)


def fire_due() -> None:
    """Any number of these may run at once. One that is killed leaves its automation due."""
    due = Automation.objects.filter(next_at__lte=timezone.now()).order_by("next_at")
    for pk in due.values_list("pk", flat=True):
        with transaction.atomic():
            now = timezone.now()
            free = locking().select_for_update(of=["self"], skip_locked=True)
            if automation := free.filter(pk=pk, next_at__lte=now).first():
                automation.next_at = following(automation, now)  # Past all that were missed.
                automation.save(update_fields=["next_at"])
                _fire(automation, Firing(cause=Cause.SCHEDULE), "")


def fire_now(*, pk: UUID, payload: str = "", delivery: str = "") -> Firing:
    """Fire for a person, or for a webhook's `delivery`. A refusal is recorded and then raised."""
    check_size(len(payload.encode()))
    firing = Firing(cause=Cause.WEBHOOK if delivery else Cause.MANUAL, delivery=delivery)
    with holding(pk) as automation:
        if delivery and automation.firings.filter(delivery=delivery).exists():
            sentence = "A webhook with this webhook-id has already fired the automation."
            raise RefusalError("replayed", sentence, status=409)
        _check_rate(automation)
        refusal = _fire(automation, firing, payload)
    if refusal:
        raise refusal
    return firing


def check_size(size: int) -> None:
    if size > MAX_PAYLOAD_BYTES:
        sentence = f"The payload is over {MAX_PAYLOAD_BYTES >> 10} KB. Send less."
        raise RefusalError("too_large", sentence, status=413)


def _check_rate(automation: Automation) -> None:
    now = timezone.now()
    recent = automation.firings.filter(created_at__gt=now - HOUR).order_by("-created_at")
    if oldest := recent[MAX_AN_HOUR - 1 :].first():
        wait = (oldest.created_at + HOUR - now).total_seconds()
        raise Throttled(wait, f"An automation fires at most {MAX_AN_HOUR} times an hour.")


def _fire(automation: Automation, firing: Firing, payload: str) -> RefusalError | None:
    refusal = None
    try:
        with transaction.atomic():
            firing.conversation_id, firing.message = _send(automation, firing.cause, payload)
    except OUTAGES:
        raise
    except Exception as error:  # One that always fails must not hold up the others.
        if (known := as_refusal(error)) is None:
            logger.exception("Automation %s could not fire", automation.pk)
        refusal = (known or INTERNAL).again()
        firing.problem, firing.delivery = refusal.message, ""  # Its sender may try again.
        firing.conversation_id = automation.conversation_id
    firing.automation = automation
    firing.save()
    Firing.objects.filter(pk__in=automation.firings.order_by("-pk")[KEPT:]).delete()
    return refusal


def _send(automation: Automation, cause: str, payload: str) -> tuple[UUID, UUID | None]:
    """Return the conversation and the message."""
    if not automation.owner.user.is_active:
        raise _cannot("owner_inactive", "Its owner's account is deactivated.")
    if automation.paused and cause == Cause.WEBHOOK:
        raise _cannot("paused", "The automation is paused.")
    mark = Automated(
        id=str(automation.pk),
        name=automation.name,
        permissions=automation.permissions,
        payload=payload,
    )
    draft = Draft(automation.prompt, automation.model, automation=mark)
    if automation.conversation_id:
        return _into_fixed(automation, automation.conversation_id, draft, cause)
    return _into_new(automation, draft)


def _into_fixed(automation: Automation, pk: UUID, draft: Draft, cause: str) -> tuple[UUID, UUID]:
    owner = automation.owner.user
    with changing(pk, even_frozen=True) as change:
        if find_visible(owner, pk) is None:
            raise _cannot("no_conversation", "Its conversation was deleted, or made private.")
        if change.conversation.frozen:
            raise _cannot("archived", "Its conversation is archived. Restore that first.")
        waiting = [each.automation["id"] for each in change.queue if each.automation]
        receipt = accept(change, owner, draft)
        if cause == Cause.SCHEDULE and not receipt["run"] and str(automation.pk) in waiting:
            raise _cannot("still_waiting", "Its previous message was still waiting in Up next.")
    return pk, receipt["id"]


def _into_new(automation: Automation, draft: Draft) -> tuple[UUID, UUID | None]:
    owner, project = automation.owner.user, None
    if automation.project_id:
        project = projects_of(owner).filter(pk=automation.project_id).first()
        if project is None:
            raise _cannot("no_project", "Its project was deleted, or made personal.")
    now = timezone.now().astimezone(ZoneInfo(automation.time_zone))
    state = create_conversation(
        workspace=automation.workspace,
        creator=owner,
        title=f"{automation.name}, {now.day} {now:%b %H:%M}",
        permissions=automation.workspace.cap(automation.permissions),
        project=project,
        message=draft,
    )
    return state["id"], state["entries"][-1]["message"]


def _cannot(code: str, sentence: str) -> RefusalError:
    return RefusalError(code, sentence, status=409)
