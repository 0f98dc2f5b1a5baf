"""Celery's way in to following pull requests."""

from celery import shared_task

from conversations.pulls import following


@shared_task(name="automations.follow_pull_requests")
def follow_pull_requests() -> None:
    following.reread_due()
