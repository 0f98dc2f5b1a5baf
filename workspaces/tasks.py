"""Housekeeping that the scheduler starts."""

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from workspaces import idempotency
from workspaces.models import IdempotencyKey, Invitation


@shared_task(name="workspaces.forget_expired")
def forget_expired() -> None:
    SessionStore.clear_expired()
    IdempotencyKey.objects.filter(created_at__lt=timezone.now() - idempotency.LIFETIME).delete()
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
