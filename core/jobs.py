"""Hands work to a Celery worker by task name, so that callers need not import its code."""

import logging
from typing import Any

from celery import current_app
from celery.exceptions import TimeoutError as ResultTimeoutError
from kombu.exceptions import OperationalError
from redis import RedisError

from core.errors import RefusalError

logger = logging.getLogger(__name__)


def wake(task: str, *args: Any) -> None:
    """Send a task that a sweeper would find anyway, so a broker that is down is no error."""
    try:
        current_app.send_task(task, args, ignore_result=True, retry=False)
    except (OperationalError, RedisError) as error:
        logger.warning("Could not send %s: %s", task, error)


def ask(task: str, *args: Any, timeout: float) -> Any:
    """Run a short task and return its result. The task must set `ignore_result=False`."""
    try:
        result = current_app.send_task(task, args, expires=timeout, retry=False)
        try:
            return result.get(timeout=timeout)
        finally:
            result.forget()
    except (OperationalError, RedisError, ResultTimeoutError) as error:
        message = "No worker answered. Check that one is running, then try again."
        raise RefusalError("no_worker", message, status=503) from error
