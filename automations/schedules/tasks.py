"""Celery's way in to schedules."""

from celery import shared_task

from automations.schedules import firing


@shared_task(name="automations.fire_due")
def fire_due() -> None:
    firing.fire_due()
