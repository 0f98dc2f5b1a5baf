"""Housekeeping that the scheduler starts."""

from celery import shared_task

from artifacts import uploads


@shared_task(name="artifacts.forget_unsent")
def forget_unsent() -> None:
    uploads.forget_unsent()
