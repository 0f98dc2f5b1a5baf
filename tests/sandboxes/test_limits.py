import asyncio
import os
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from core import unprivileged
from sandboxes import limits
from sandboxes.client import Sandbox, SandboxRestartedError
from sandboxes.instances import Instance
from sandboxes.network.rules import Rulebook
from sandboxes.wardens import Wardens
from tests.sandboxes.shell import begin, output, run, until, workspace
from tests.scripted import call, script

HOLD = "python -c 'import os, time; held = os.urandom({} << 20); {}; time.sleep({})'"
WRITE = "head -c {}M /dev/urandom > {}"


@pytest.fixture(scope="module", autouse=True)
def low_limits(sandbox_host):
    low = {"MEMORY_MB": "100", "DISK_MB": "10", "PROCESSES": "20"}
    sandbox_host.kill()
    sandbox_host.start(**{f"CUBEPLEX_SANDBOX_{name}": value for name, value in low.items()})
    yield
    sandbox_host.kill()
    sandbox_host.start()


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (f"{HOLD.format(55, 'pass', 60)} & " * 2 + "wait", "more than 100 MB of memory"),
        ("head -c 110M /dev/zero > /tmp/big; sleep 60", "more than 100 MB of memory"),
        ("for n in {1..25}; do sleep 60 & done; wait", "more than 20 processes"),
        (f"{WRITE.format(6, 'a')}; {WRITE.format(6, '~/b')}; sleep 60", "more than 10 MB of disk"),
    ],
    ids=["memory", "scratch", "processes", "disk"],
)
async def test_a_sandbox_over_a_limit_is_stopped_while_others_go_on(sandbox, command, reason):
    other = Sandbox(str(uuid.uuid4()))
    going_on = await begin(other, "touch begun; until [ -e go ]; do sleep 0.05; done", id="a")

    with pytest.raises(SandboxRestartedError, match=reason):
        await run(sandbox, command)

    (workspace(other) / "go").touch()
    assert (await going_on)["code"] == 0
    assert await output(sandbox, "echo back") == "back"


async def test_limits_hold_while_slow_look_ups_and_copies_take_every_thread(sandbox, monkeypatch):
    command = await begin(sandbox, "touch begun; sleep 8", id="a")
    loop, done = asyncio.get_running_loop(), threading.Event()
    loop.set_default_executor(ThreadPoolExecutor(1))
    loop.run_in_executor(None, done.wait, 10)
    monkeypatch.setattr(limits, "PROCESSES", 0)

    await Wardens(Rulebook()).ready(Instance(sandbox.key))

    with pytest.raises(SandboxRestartedError, match="more than 0 processes"):
        await command
    done.set()


async def test_the_oldest_long_logs_give_way_and_say_so(sandbox):
    for id, size in (("short", 5), ("old", 600_000), ("new", 600_000)):
        await run(sandbox, f"yes | head -c {size}", id=id)
    await sandbox.restart()

    log = Instance(sandbox.key).folder / sandbox.log("old").removeprefix("/")
    await until(lambda: b"removed" in log.read_bytes())
    assert [(await sandbox.read_log(id, 0))[0] for id in ("short", "new")] == [5, 600_000]


async def test_memory_that_forks_share_counts_once(sandbox):
    assert (await run(sandbox, HOLD.format(50, "os.fork(); os.fork()", 1)))["code"] == 0


async def test_a_background_command_is_told_why_even_when_it_asks_late(sandbox):
    boot, command = await sandbox.wake(), HOLD.format(120, "pass", 60)
    options = {"timeout": 60, "room": 100, "until": ""}
    supervisor = Instance(sandbox.key).supervisor()
    await sandbox.run_in_background("a", boot, command, detach=True, **options)
    await asyncio.to_thread(supervisor.wait, 30)
    await sandbox.wake()

    with pytest.raises(SandboxRestartedError, match="of memory"):
        await sandbox.run_in_background("a", boot, command, detach=False, **options)


@pytest.fixture
def folder():
    """On a file system where no other test frees space, which would put off the count."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as parent:
        unprivileged.make_folder(folder := Path(parent, "linked"))
        yield folder


async def test_over_its_disk_limit_a_sandbox_can_delete_but_not_grow(folder):
    sandbox = Sandbox(str(uuid.uuid4()), folder=str(folder))
    with pytest.raises(SandboxRestartedError, match="Delete some"):
        await run(sandbox, WRITE.format(15, "big"))

    assert await output(sandbox, "sleep 0.5; touch small; ls") == "big\nsmall"
    with pytest.raises(SandboxRestartedError, match="of disk"):
        await run(sandbox, WRITE.format(3, "more"))
    assert await output(sandbox, "rm big more; ls") == "small"
    assert (await run(sandbox, WRITE.format(8, "fits")))["code"] == 0


async def test_whoever_counts_second_also_learns_that_the_disk_is_full(sandbox, monkeypatch):
    await sandbox.wake()
    wardens, instance = Wardens(Rulebook()), Instance(sandbox.key)
    await wardens.ready(instance)
    monkeypatch.setattr(limits, "DISK", -1)
    (workspace(sandbox) / "big").write_bytes(os.urandom(3 << 20))

    assert await asyncio.gather(*(wardens.stop_if_full(instance) for _ in "ab")) == [True, True]


async def test_only_what_a_sandbox_adds_to_a_linked_folder_counts(folder):
    (folder / "theirs").write_bytes(b"x" * 30_000_000)
    sandbox = Sandbox(str(uuid.uuid4()), folder=str(folder))

    assert (await run(sandbox, WRITE.format(6, "a") + "; sleep 0.5"))["code"] == 0
    await sandbox.restart()
    with pytest.raises(SandboxRestartedError, match="of disk"):
        await run(sandbox, WRITE.format(6, "b"))


def test_the_agent_and_the_person_are_told_why(person, worker, scripted):
    command = WRITE.format(15, "big; sleep 60")
    fill = script({"calls": [call("bash", command=command)]}, "I will tidy up.")
    conversation = person.start(permissions="auto")

    assert person.talk(conversation, fill)["status"] == "completed"

    (entry,) = person.entries(conversation, "tool")
    assert "more than 10 MB of disk" in entry["blocks"][1]["text"]
    assert "more than 10 MB of disk" in scripted.turn_requests[-1].body["messages"][-1]["content"]


@pytest.mark.slow
async def test_watching_costs_almost_nothing_with_50000_files(sandbox, sandbox_host):
    sandbox_host.kill()
    sandbox_host.start()
    await run(sandbox, "for n in {1..50}; do mkdir $n; touch $n/{1..1000}; done", timeout=90)
    host = psutil.Process(sandbox_host.process.pid)

    for state, command in (("idle", "sleep 1"), ("with a daemon", "sleep 60 & sleep 1")):
        await run(sandbox, command)
        before, began = sum(host.cpu_times()[:4]), time.monotonic()
        await asyncio.sleep(10)  # The length of the measurement.
        share = (sum(host.cpu_times()[:4]) - before) / (time.monotonic() - began)
        print(f"Watching a sandbox {state}: {share:.2%} of a core")
        assert share < 0.02
