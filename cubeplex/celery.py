"""The Celery app."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cubeplex.settings")

app = Celery("cubeplex")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # Request threads reach it through `celery.current_app`.
app.autodiscover_tasks()
