"""Settings for Celery's scheduler, which sends tasks by name and so needs none of the apps."""

from cubeplex.settings import *  # noqa: F403

INSTALLED_APPS = []
