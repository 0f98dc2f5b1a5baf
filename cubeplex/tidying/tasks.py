"""Finishes purges: when one is marked, and whenever the scheduler says."""

from celery import shared_task

from cubeplex.tidying import erasing


@shared_task(name="cubeplex.finish_purges")
def finish_purges() -> None:
    erasing.finish_purges()
