import asyncio
import subprocess
import sys
import time

import psutil
import pytest

from sandboxes import client
from sandboxes.client import SandboxRestartedError, SandboxUnavailableError
from sandboxes.instances import Instance
from sandboxes.sandboxd import stop_all
from tests.sandboxes.shell import begin, output, run, until, workspace


async def test_a_command_outlives_the_host_and_runs_once(sandbox, host):
    command = "echo ran >> count; touch begun; until [ -e go ]; do sleep 0.01; done; cat count"
    waiting = await begin(sandbox, command, id="a")

    host.kill()
    (workspace(sandbox) / "go").touch()
    await asyncio.to_thread(host.start)

    assert (await waiting)["head"] == "ran\n"


async def test_without_a_host_the_client_gives_up_after_a_while(sandbox, host, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE_SECONDS", 0.3)
    host.kill()

    began = time.monotonic()
    with pytest.raises(SandboxUnavailableError, match="not answering"):
        await sandbox.wake()
    assert time.monotonic() - began >= 0.3


async def test_problem_does_not_wait_for_a_host(host):
    assert await client.problem() == ""
    host.kill()

    with pytest.raises(SandboxUnavailableError):
        await asyncio.wait_for(client.problem(), 1)


async def test_a_sandbox_that_dies_mid_command_says_so(sandbox):
    waiting = await begin(sandbox, "touch begun; sleep 300", id="a")

    Instance(sandbox.key).supervisor().kill()

    with pytest.raises(SandboxRestartedError):
        await waiting


async def test_a_restart_keeps_files_and_refuses_calls_of_the_earlier_boot(sandbox):
    earlier = await sandbox.wake()
    await run(sandbox, "echo work > a; echo home > ~/b; echo scratch > /tmp/c")

    assert await sandbox.restart() != earlier

    with pytest.raises(SandboxRestartedError):
        await run(sandbox, "rm a", boot=earlier)
    with pytest.raises(SandboxRestartedError):
        await sandbox.write("w", earlier, "a", "overwritten")
    assert await output(sandbox, "cat a ~/b; ls /tmp") == "work\nhome"


async def test_waking_from_many_places_at_once_starts_one_sandbox(sandbox):
    assert len(set(await asyncio.gather(*(sandbox.wake() for _ in range(20))))) == 1


async def test_an_idle_sandbox_pauses_but_a_busy_one_does_not(sandbox, host):
    host.kill()
    host.start("--idle", "0.5")

    finished = await run(sandbox, "sleep 300 & sleep 1; echo kept > file")
    processes = Instance(sandbox.key).supervisor().children(recursive=True)

    assert finished["code"] == 0
    assert processes
    await until(lambda: not any(process.is_running() for process in processes))
    assert (await sandbox.read("file", offset=1, limit=1, room=100))["lines"] == ["1\tkept"]


async def test_stop_all_ends_every_process_though_the_host_is_dead(sandbox, host):
    await run(sandbox, "setsid sleep 300 &")
    processes = psutil.Process(host.process.pid).children(recursive=True)
    inside = Instance(sandbox.key).supervisor().children(recursive=True)
    host.kill()

    stop_all()

    assert inside
    assert not any(process.is_running() for process in inside)
    await until(lambda: not any(map(is_alive, processes)))


async def test_a_damaged_sandbox_is_reported_with_the_cause(sandbox):
    Instance(sandbox.key).folder.mkdir(parents=True)
    workspace(sandbox).touch()

    with pytest.raises(SandboxUnavailableError, match="File exists"):
        await sandbox.wake()


def test_a_second_host_for_one_home_refuses_to_start(sandbox_host):
    second = subprocess.run([sys.executable, "-m", "sandboxes.sandboxd"], capture_output=True)

    assert second.stderr == b"A sandbox host is already running for this home.\n"


def test_the_host_does_not_load_django():
    check = "import sys, sandboxes.sandboxd; sys.exit('django' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
