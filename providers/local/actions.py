"""Starts, stops and removes the local model. A worker does the slow part, in `setup`."""

from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from core import daemons, jobs
from providers.actions import changing_models
from providers.local.sources import locate
from providers.models import LocalModel, Provider

DAEMON = "llama-server"
LEASE = timedelta(seconds=6)


def start(*, source: str = "") -> LocalModel:
    """Set up a model in place of the present one, which serves until its successor is fetched."""
    repo, file = locate(source)
    with changing_models():
        local = LocalModel.objects.first() or LocalModel()
        local.repo, local.file = repo, file
        _enter(local, LocalModel.Status.INSTALLING)
        transaction.on_commit(wake_if_unattended)
    return local


def stop() -> None:
    """End the server or its set-up. What was downloaded is kept for the next start."""
    with changing_models():
        if local := LocalModel.objects.first():
            _enter(local, LocalModel.Status.STOPPED)
            switch_off()


def remove() -> None:
    with changing_models():
        daemons.dismiss(DAEMON)
        Provider.objects.filter(local__isnull=False).delete()
        LocalModel.objects.all().delete()


def switch_off() -> None:
    Provider.objects.filter(local__isnull=False).update(enabled=False)
    daemons.dismiss(DAEMON)


def unattended() -> QuerySet[LocalModel]:
    """Return the set-up if it is unfinished and no living worker holds it."""
    lapsed = Q(leased_until=None) | Q(leased_until__lt=Now())
    return LocalModel.objects.filter(lapsed, status__in=LocalModel.UNDER_WAY)


def wake_if_unattended() -> None:
    if unattended().exists():
        jobs.wake("providers.set_up_local_model")


def _enter(local: LocalModel, status: LocalModel.Status) -> None:
    local.status, local.error = status, ""
    local.done_bytes = local.total_bytes = 0
    local.attempt, local.leased_until = uuid4(), None  # Disowns a set-up that is under way.
    local.save()
