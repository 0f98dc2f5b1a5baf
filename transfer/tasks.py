"""The worker's jobs for imports."""

from celery import shared_task

from transfer import imports


@shared_task(name="transfer.read_imports")
def read_imports() -> None:
    from transfer import reading  # Only workers should pay for loading the readers.

    reading.begin()


@shared_task(name="transfer.sweep_imports")
def sweep_imports() -> None:
    imports.sweep()
