"""Celery finds this app's tasks from here."""

from automations.hooks import tasks as hooks  # noqa: F401
