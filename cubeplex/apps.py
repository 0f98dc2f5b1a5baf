"""Connects every Django process to the Celery app."""

from django.apps import AppConfig


class CubePlexConfig(AppConfig):
    name = "cubeplex"

    def ready(self) -> None:
        import cubeplex.celery  # noqa: F401
