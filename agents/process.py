"""The event loop of a Celery worker process, on a thread of its own."""

import asyncio
import gc
from collections.abc import Coroutine
from threading import Thread
from typing import Any, TypeVar
from uuid import UUID

import uvloop

from agents.worker import Worker
from providers import wire

T = TypeVar("T")

_loop = uvloop.new_event_loop()
_workers: list[Worker] = []


def start() -> None:
    async def begin() -> None:
        await wire.warm_up()
        gc.freeze()  # Spares every later collection a walk through the SDKs.
        _workers.append(Worker())

    Thread(target=_loop.run_forever, name="runs", daemon=True).start()
    call(begin())


def stop() -> None:
    while _workers:
        call(_workers.pop().close())


def look_at(run_id: UUID) -> None:
    """Hand the run over and return, so that runs never use up Celery's threads."""
    for worker in _workers:
        _loop.call_soon_threadsafe(worker.look_at, run_id)


def call(work: Coroutine[Any, Any, T]) -> T:
    return asyncio.run_coroutine_threadsafe(work, _loop).result()
