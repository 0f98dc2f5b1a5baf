"""What a member does with their webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from automations.hooks import outbox
from automations.hooks.models import TEST_EVENT, Webhook, WebhookDelivery
from conversations.visibility import visible_to
from core.errors import RefusalError
from core.hosts import destination, permitted
from sandboxes.models import private_hosts
from workspaces.audit import auditing
from workspaces.members import lock_members
from workspaces.models import Member, User, Workspace

MAX_WEBHOOKS = 10


def add_webhook(*, owner: Member, url: str, **fields: Any) -> Webhook:
    _check_address(url)
    with _changing(owner):
        if owner.webhooks.count() >= MAX_WEBHOOKS:
            message = f"You can have {MAX_WEBHOOKS} webhooks in a workspace. Remove one first."
            raise RefusalError("too_many_webhooks", message, status=409)
        return owner.webhooks.create(workspace=owner.workspace, url=url, secret=_secret(), **fields)


def edit_webhook(webhook: Webhook, **fields: Any) -> None:
    if fields.get("url", webhook.url) != webhook.url:
        _check_address(fields["url"])
    with _changing(webhook.owner):
        Webhook.objects.filter(pk=webhook.pk).update(**fields)


def replace_secret(webhook: Webhook) -> str:
    edit_webhook(webhook, secret=(secret := _secret()))
    return secret


def remove_webhook(webhook: Webhook) -> None:
    with _changing(webhook.owner):
        webhook.delete()


def send_test(webhook: Webhook) -> WebhookDelivery:
    _check_enabled(webhook)
    (delivery,) = outbox.queue([webhook.pk], TEST_EVENT, {"webhook": {"id": webhook.pk}})
    return delivery


@transaction.atomic
def redeliver(delivery: WebhookDelivery) -> None:
    """Send it again now, under the same id, with all its retries."""
    _check_enabled(delivery.webhook)
    WebhookDelivery.objects.filter(pk=delivery.pk).update(
        status=WebhookDelivery.Status.PENDING, due_at=timezone.now(), tries=0
    )
    outbox.wake()


def deliveries_shown(user: User) -> QuerySet[WebhookDelivery]:
    """The log, too, tells only of the conversations that the person can see now."""
    visible = Exists(visible_to(user).filter(pk=OuterRef("conversation")))
    return WebhookDelivery.objects.filter(Q(conversation=None) | visible).order_by("-created_at")


@contextmanager
def _changing(owner: Member) -> Iterator[None]:
    with transaction.atomic():
        lock_members(owner.workspace)
        with auditing(owner.webhooks.all(), by=owner.user):
            yield
        enabled = Exists(owner.workspace.webhooks.filter(enabled=True))
        Workspace.objects.filter(pk=owner.workspace_id).update(has_webhooks=enabled)


def _secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(24)).decode()}"


def _check_enabled(webhook: Webhook) -> None:
    if not webhook.enabled:
        raise RefusalError("webhook_off", "This webhook is off. Switch it on first.", status=409)


def _check_address(url: str) -> None:
    """This only says what is plain at once. Names are looked up and checked at each try."""
    try:
        parts, wanted = urlsplit(url), destination(url)
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.netloc or " " in url:
        raise RefusalError("invalid_url", "Give an address such as https://example.com/hook.")
    if "@" in parts.netloc:
        message = "Leave the name and password out of the address. Check the signature instead."
        raise RefusalError("invalid_url", message)
    address = "127.0.0.1" if wanted.host == "localhost" else wanted.host
    try:
        with suppress(ValueError):  # It is a name.
            permitted(wanted, [address], private_hosts())
    except RefusalError as refusal:
        raise RefusalError(refusal.code, refusal.message) from None
