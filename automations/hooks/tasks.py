"""Celery's part in webhooks. No receiver ever holds one of its threads."""

from celery import shared_task

from automations.hooks import outbox


@shared_task(name="automations.deliver_webhooks")
def deliver_webhooks() -> None:
    if due := outbox.due_webhooks():
        from automations.hooks import sending  # Only a worker with something to send loads it.

        sending.hand_over(due)


@shared_task(name="automations.prune_deliveries")
def prune_deliveries() -> None:
    outbox.prune()
