import asyncio
import re
import time
import tracemalloc
from pathlib import Path

import pytest

from sandboxes.instances import Instance
from sandboxes.supervisor.output import MAX_LOG_BYTES
from sandboxes.supervisor.protocol import RefusedError
from tests.sandboxes.shell import begin, output, programs, run, until, workspace

ESCAPING_TREE = "(setsid sleep 300 &); (trap '' TERM; sleep 300) & echo so far; touch begun; wait"


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


async def test_a_command_gives_both_streams_in_order_and_its_exit_code(sandbox):
    finished = await run(sandbox, "pwd; echo two > /dev/stderr; echo three; exit 3")

    assert (finished["head"], finished["code"]) == ("/workspace\ntwo\nthree\n", 3)


async def test_the_toolbox_works(sandbox):
    script = """set -e
        python -c 'import ssl, sqlite3, multiprocessing; multiprocessing.Lock()'
        pip --version; node -e 1; npm --version; curl --version; rg --version
        git init -q; git commit -q --allow-empty -m first"""

    finished = await run(sandbox, script)

    assert finished["code"] == 0, finished["head"]


async def test_a_command_that_reads_stdin_returns(sandbox):
    assert await output(sandbox, "cat; read line; echo done") == "done"


async def test_a_command_returns_while_what_it_put_in_the_background_goes_on(sandbox):
    later = "until [ -e go ]; do sleep 0.01; done; echo later; touch printed; sleep 300"
    finished = await run(sandbox, f"({later}) & echo now", id="a")

    await run(sandbox, "touch go")
    await until((workspace(sandbox) / "printed").exists)

    assert await output(sandbox, f"cat {finished['log']}") == "now\nlater"
    assert await run(sandbox, "ignored", id="a") == finished
    assert finished["head"] == "now\n"


async def test_asking_twice_runs_a_command_once(sandbox):
    command = "echo ran >> count; touch begun; until [ -e go ]; do sleep 0.01; done; echo $RANDOM"
    abandoned = await begin(sandbox, command, id="a")
    abandoned.cancel()

    *during, _ = await asyncio.gather(
        run(sandbox, command, id="a"), run(sandbox, command, id="a"), run(sandbox, "touch go")
    )

    assert during == [await run(sandbox, command, id="a")] * 2
    assert during[0]["code"] == 0
    assert await output(sandbox, "cat count") == "ran"


@pytest.mark.timed
async def test_stop_kills_the_whole_tree_at_once_and_spares_other_commands(sandbox):
    await run(sandbox, "tail -f /dev/null &")
    waiting = await begin(sandbox, ESCAPING_TREE, id="a")

    began = time.monotonic()
    stopped = await sandbox.stop("a", await sandbox.wake(), room=100)

    assert time.monotonic() - began < 1
    assert (stopped["ending"], stopped["head"]) == ("stopped", "so far\n")
    assert await waiting == stopped
    assert sorted(programs(sandbox)) == ["python", "tail"]


async def test_a_stop_that_overtakes_its_start_prevents_it(sandbox):
    assert await sandbox.stop("a", await sandbox.wake(), room=100) is None

    with pytest.raises(RefusedError, match="stopped before it began"):
        await run(sandbox, "touch ran", id="a")
    assert await output(sandbox, "ls") == ""


async def test_a_command_is_killed_at_its_timeout(sandbox):
    finished = await run(sandbox, ESCAPING_TREE, timeout=0.3)

    assert finished["ending"] == "timed_out"
    assert programs(sandbox) == []


async def test_a_command_that_kills_its_parent_leaves_nothing_behind(sandbox):
    finished = await run(sandbox, "(setsid sleep 300 &); kill -9 $PPID; sleep 300")

    assert finished["ending"] == "killed"
    assert programs(sandbox) == []


async def test_a_command_that_has_used_up_the_processes_can_be_stopped(sandbox, host):
    host.kill()
    host.start(CUBEPLEX_SANDBOX_PROCESSES="1000")  # So that the kernel's limit comes first.
    spawn = "import os\nfor _ in range(600): os.posix_spawnp('sleep', ['sleep', '300'], {})"
    waiting = await begin(sandbox, f'python -c "{spawn}"; : > begun; exec sleep 300', id="a")

    stopped = await sandbox.stop("a", await sandbox.wake(), room=1000)

    assert "Resource temporarily unavailable" in stopped["head"]
    assert (await waiting)["ending"] == "stopped"
    assert await output(sandbox, "echo alive") == "alive"


async def test_memory_and_file_size_are_limited(sandbox):
    assert "MemoryError" in await output(sandbox, "python -c 'bytes(3 * 1024**3)'")
    assert "File size limit exceeded" in await output(sandbox, "truncate -s 2G big; true")


async def test_a_flood_of_output_keeps_memory_flat_and_can_be_read_later(sandbox, sandbox_host):
    await run(sandbox, "true")
    pids = [sandbox_host.process.pid, Instance(sandbox.key).supervisor().pid]
    before = [peak_megabytes(pid) for pid in pids]
    tracemalloc.start()

    finished = await run(sandbox, "seq 13000000", room=1000)

    client_peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert client_peak < 2_000_000
    assert all(peak_megabytes(pid) - peak < 5 for pid, peak in zip(pids, before, strict=True))
    assert finished["omitted"] > 100_000_000
    assert finished["head"].startswith("1\n2\n")
    assert finished["tail"].endswith("\n13000000\n")
    page = await sandbox.read(finished["log"], offset=7_000_000, limit=1, room=1000)
    assert page["lines"] == ["7000000\t7000000"]


async def test_output_beyond_the_size_of_a_log_still_has_its_tail(sandbox):
    flood = f"echo first; head -c {MAX_LOG_BYTES + 10**6} /dev/zero; echo last"

    finished = await run(sandbox, flood, room=100)

    assert finished["head"].startswith("first\n")
    assert finished["tail"].endswith("last\n")
    assert "size limit" in await output(sandbox, f"tail -c 40 {finished['log']}")
