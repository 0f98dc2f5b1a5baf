"""The scheduler runs with no apps, and sends by name what a worker must know."""

import os
import subprocess
import sys

from django.conf import settings

from cubeplex.celery import app

START = "from cubeplex.celery import app; app.loader.import_default_modules()"


def test_the_scheduler_starts_without_the_apps():
    bare = {"DJANGO_SETTINGS_MODULE": "cubeplex.launcher.beat_settings", "CELERY_SKIP_CHECKS": "1"}
    started = subprocess.run(
        [sys.executable, "-c", START], env=os.environ | bare, capture_output=True, text=True
    )
    assert started.returncode == 0, started.stderr


def test_a_worker_knows_every_scheduled_task():
    app.autodiscover_tasks(force=True)
    assert {job["task"] for job in settings.CELERY_BEAT_SCHEDULE.values()} <= set(app.tasks)
