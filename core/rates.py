"""Counts each caller's requests in the clock's minute, across all web processes.

A process counts in memory and reports to Redis in batches, so most requests cost no round trip.
"""

import logging
import threading
import time
from collections import Counter
from typing import cast

import redis

from core import home

logger = logging.getLogger(__name__)

WINDOW = 60
BATCH = 20

_pool = redis.ConnectionPool.from_url(
    home.REDIS_URL, socket_timeout=0.1, socket_connect_timeout=0.1, protocol=2
)
_client = redis.Redis(connection_pool=_pool)


class Meter:
    def __init__(self) -> None:
        self._lock, self._window = threading.Lock(), 0
        self._counts, self._spent = Counter[str](), set[str]()

    def count(self, caller: str, *, limit: int) -> int:
        """Count a request. Return 0 if it may go on, or else the seconds until one may."""
        with self._lock:
            window, elapsed = divmod(int(time.time()), WINDOW)
            if window != self._window:
                self._window, self._counts, self._spent = window, Counter(), set()
            if caller in (spent := self._spent):
                return WINDOW - elapsed
            self._counts[caller] += 1
            due = self._counts[caller] % BATCH == 0
        if due and _report(f"cubeplex:{home.installation()}:rate:{window}:{caller}") >= limit:
            spent.add(caller)
        return 0


def _report(key: str) -> int:
    """Add a batch, and return the total of all processes. Without Redis there is no limit."""
    try:
        batch = _client.pipeline(transaction=False)
        batch.incrby(key, BATCH)
        batch.expire(key, 2 * WINDOW)
        return cast(int, batch.execute()[0])
    except redis.RedisError as error:
        logger.warning("Could not count requests: %s", error)
        return 0
