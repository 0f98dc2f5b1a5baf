"""Celery finds this app's tasks from here."""

from automations.github import tasks as github  # noqa: F401
from automations.hooks import tasks as hooks  # noqa: F401
from automations.schedules import tasks as schedules  # noqa: F401
