"""Work that spans every app, for Celery."""

from celery import shared_task

from cubeplex.removal import stop_work_of_the_departed
from cubeplex.tidying import erasing


@shared_task(name="cubeplex.stop_the_departed")
def stop_the_departed() -> None:
    stop_work_of_the_departed()


@shared_task(name="cubeplex.finish_purges")
def finish_purges() -> None:
    erasing.finish_purges()
