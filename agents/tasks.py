"""Celery's way in to the agent. The work itself is coroutines, in one loop a process."""

from typing import Any
from uuid import UUID

from celery import shared_task
from celery.signals import worker_init, worker_shutdown

# `agents.process` loads the model SDKs, which only a worker should pay for.


@shared_task(name="agents.look_at_run")
def look_at_run(run_id: str) -> None:
    from agents import process

    process.look_at(UUID(run_id))


@shared_task(name="agents.render_request", ignore_result=False)
def render_request(reply_id: int) -> dict[str, str]:
    from agents import process
    from agents.traces import wire_form

    return process.call(wire_form.render(reply_id))


@shared_task(name="agents.sign_in", ignore_result=False)
def sign_in(step: Any, connection_id: str, address: str) -> dict[str, str]:
    from agents import process
    from agents.connectors import credentials

    return process.call(credentials.take_step(step, connection_id, address))


@worker_init.connect
def start(**_: Any) -> None:
    from agents import process

    process.start()


@worker_shutdown.connect
def stop(**_: Any) -> None:
    from agents import process

    process.stop()
