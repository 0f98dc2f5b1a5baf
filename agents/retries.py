"""Decides what follows a failed model call: another try, another provider, or the run's end."""

import random
from datetime import datetime, timedelta

from django.utils import timezone

from conversations.changes import Change
from conversations.details import Failure, Retry, failure
from conversations.models import Run
from conversations.runs import end_run
from conversations.statuses import RunStatus
from providers.exchange import Endpoint, Fault, ProviderError
from providers.routing import endpoints

FIRST_DELAY = 1.0
LONGEST_DELAY = 120
TRIES = 6
FEW_TRIES = 3  # When another provider stands ready, or this one cannot be reached at all.


def remaining_endpoints(run: Run) -> list[Endpoint]:
    return [each for each in endpoints(run.model) if each.provider_id not in run.exhausted]


def seconds_until_retry(run: Run) -> float:
    if not run.retry:
        return 0
    return (datetime.fromisoformat(run.retry["at"]) - timezone.now()).total_seconds()


def as_failure(error: ProviderError, endpoint: Endpoint) -> Failure:
    return failure(error.fault, error.message, error.raw, endpoint.provider_id)


def after_failure(change: Change, run: Run, endpoint: Endpoint, error: ProviderError) -> None:
    others = [e for e in remaining_endpoints(run) if e.provider_id != endpoint.provider_id]
    tried = run.retry["attempt"] if run.retry else 1
    delay = error.retry_after or FIRST_DELAY * 2 ** (tried - 1) * random.uniform(0.8, 1.2)
    tries = FEW_TRIES if others or error.fault == Fault.ADDRESS else TRIES
    if error.passing and tried < tries and delay <= LONGEST_DELAY:
        change.update(run, retry=_retry(error.message, tried + 1, delay))
    elif others:
        retry = _retry(f"{error.message} Moving to {others[0].provider}.", 1, 0)
        change.update(run, retry=retry, exhausted=[*run.exhausted, endpoint.provider_id])
    else:
        end_run(change, run, RunStatus.FAILED, as_failure(error, endpoint))


def _retry(message: str, attempt: int, delay: float) -> Retry:
    at = timezone.now() + timedelta(seconds=delay)
    return {"message": message, "attempt": attempt, "at": at.isoformat()}
