"""The bus only hints, so none of its troubles may hold anything up."""

import asyncio
import socket

from core import bus, home
from core.background import Background


async def test_a_silent_redis_costs_one_timeout_however_much_is_waiting(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(home, "REDIS_URL", f"redis://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setattr(bus, "TIMEOUT", 0.1)
        publisher = bus.Publisher(bus.Channel("test"))
        async with asyncio.timeout(5):
            await asyncio.gather(*(publisher.publish(b"delta") for _ in range(500)))


async def test_a_listener_outlives_a_message_that_it_cannot_handle(services):
    channel, background = bus.Channel("test"), Background()
    numbers, connected = asyncio.Queue(), asyncio.Event()
    background.start(channel.listen(lambda text: numbers.put_nowait(int(text)), connected.set))
    async with asyncio.timeout(5):
        await connected.wait()
        channel.publish(b"no number")
        channel.publish(b"7")
        assert await numbers.get() == 7
    await background.close()
