"""Keeps coroutines that nobody awaits: holds them, logs their faults and ends them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn

from core.database import OUTAGES

logger = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def repeat(self, work: Callable[[], Awaitable[None]], *, every: float) -> None:
        async def for_ever() -> NoReturn:
            while True:
                try:
                    await work()
                except Exception as error:  # One bad round must not end the duty.
                    _log(error)
                await asyncio.sleep(every)

        self.start(for_ever())

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _log(error)


def _log(error: BaseException) -> None:
    if isinstance(error, OUTAGES):
        logger.warning("The database is unavailable: %s", str(error).partition("\n")[0])
    else:
        logger.error("Background work failed", exc_info=error)
