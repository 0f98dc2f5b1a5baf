"""Redis pub/sub between our processes. It may lose any message, so it only ever hints."""

import asyncio
import logging
from collections.abc import Callable
from math import inf
from typing import NoReturn, cast

import redis
import redis.asyncio

from core import home

logger = logging.getLogger(__name__)

TIMEOUT = 1
RECONNECT_AFTER = 0.2

# Pools, unlike clients made from a URL, do not retry with a back-off that would stall a request.
_pool = redis.ConnectionPool.from_url(home.REDIS_URL, socket_timeout=TIMEOUT, protocol=2)
_client = redis.Redis(connection_pool=_pool)


class Channel:
    def __init__(self, name: str) -> None:
        self.name = f"cubeplex:{home.installation()}:{name}"

    def publish(self, message: bytes) -> None:
        try:
            _client.publish(self.name, message)
        except redis.RedisError as error:
            logger.warning("Could not publish: %s", error)

    def listeners(self) -> int:
        return cast(list[tuple[bytes, int]], _client.pubsub_numsub(self.name))[0][1]

    async def listen(
        self, on_message: Callable[[bytes], None], on_connect: Callable[[], None]
    ) -> NoReturn:
        """Receive for ever. Anything sent before a call of `on_connect` may have been missed."""
        while True:
            connection = _connection()
            try:
                await connection.send_command("SUBSCRIBE", self.name)
                if (task := asyncio.current_task()) and task.cancelling():
                    raise asyncio.CancelledError  # Python 3.11's `wait_for` lost it while sending.
                await connection.read_response()
                on_connect()
                while True:
                    _, _, message = await connection.read_response(timeout=inf)
                    try:
                        on_message(message)
                    except Exception:  # One bad message must not leave the process deaf.
                        logger.exception("A message on %s could not be handled", self.name)
            except redis.RedisError:
                await asyncio.sleep(RECONNECT_AFTER)
            finally:
                await connection.disconnect(nowait=True)


class Publisher:
    """Publishes from an event loop, in the order of the calls."""

    def __init__(self, channel: Channel) -> None:
        self._channel, self._connection, self._turn = channel, _connection(), asyncio.Lock()
        self._failures = 0

    async def publish(self, message: bytes) -> None:
        """Send the message. An empty one only waits for those before it."""
        failures = self._failures
        async with self._turn:
            try:
                # Those that queued behind a failure are dropped, or each would wait out a timeout.
                if message and failures == self._failures:
                    await self._connection.send_command("PUBLISH", self._channel.name, message)
                    await self._connection.read_response()
            except redis.RedisError:
                self._failures += 1
                await self.close()

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)


def _connection() -> redis.asyncio.connection.AbstractConnection:
    pool = redis.asyncio.ConnectionPool.from_url(home.REDIS_URL, socket_timeout=TIMEOUT, protocol=2)
    return pool.connection_class(**pool.connection_kwargs)
