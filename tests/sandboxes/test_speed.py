"""Prints the figures in docs/sandbox.md: `bin/test -m slow -s tests/sandboxes/test_speed.py`."""

import time
from statistics import median

import psutil
import pytest

from sandboxes.instances import Instance
from tests.sandboxes.shell import begin, run

pytestmark = pytest.mark.slow


async def milliseconds(awaitable):
    began = time.perf_counter()
    await awaitable
    return (time.perf_counter() - began) * 1000


async def test_a_warm_command_costs_under_ten_milliseconds(sandbox, sandbox_host):
    wakes = []
    for _ in range(20):
        Instance(sandbox.key).end()
        wakes.append(await milliseconds(sandbox.wake()))
    boot = await sandbox.wake()
    warm = median([await milliseconds(run(sandbox, "true", boot=boot)) for _ in range(200)])
    flood = await milliseconds(run(sandbox, "head -c 100M /dev/zero"))
    waiting = await begin(sandbox, "for n in {1..100}; do sleep 60 & done; : > begun; wait", id="a")
    stop = await milliseconds(sandbox.stop("a", boot, room=100))
    await waiting
    supervisor = Instance(sandbox.key).supervisor().memory_full_info().uss / 1e6
    host = psutil.Process(sandbox_host.process.pid).memory_info().rss / 1e6

    print(f"\nwake {median(wakes):.0f} ms, command {warm:.1f} ms, 100 MB {flood:.0f} ms")
    print(f"stop {stop:.0f} ms, supervisor {supervisor:.0f} MB, host {host:.0f} MB")
    assert warm < 10
