"""The worker's jobs for providers. Each imports its code when first run, to keep idling cheap."""

from threading import Timer
from typing import Any

from celery import shared_task
from celery.signals import worker_ready

from core import jobs
from providers import probes
from providers.local.actions import LEASE, wake_if_unattended


@shared_task(name="providers.list_offers", ignore_result=False)
def list_offers(provider_id: str) -> dict[str, Any]:
    from providers import offers

    return probes.answer(offers.list_offers, provider_id)


@shared_task(name="providers.try_model", ignore_result=False)
def try_model(provider_id: str, name: str) -> dict[str, Any]:
    from providers import trial

    return probes.answer(trial.try_model, provider_id, name)


@shared_task(name="providers.set_up_local_model")
def set_up_local_model() -> None:
    from providers.local import setup

    setup.begin()


@shared_task(name="providers.resume_local_model")
def resume_local_model() -> None:
    wake_if_unattended()


@worker_ready.connect
def resume_after_restart(**_: Any) -> None:
    """Look for an unfinished set-up, once a dead predecessor's lease has had time to lapse."""
    timer = Timer(LEASE.total_seconds() + 1, jobs.wake, ["providers.resume_local_model"])
    timer.daemon = True
    timer.start()
