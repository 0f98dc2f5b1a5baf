import asyncio
import re
import uuid

from agents.tools import TOOLS
from providers.exchange import Result
from sandboxes.client import Sandbox
from sandboxes.instances import Instance
from tests.sandboxes.shell import until


async def test_a_result_says_how_the_command_ended(agent):
    expected = {
        "echo hello": Result("hello"),
        "true": Result("[No output]"),
        "echo oops >&2; exit 2": Result("oops\n[Exit code 2]", failed=True),
        "kill -SEGV $$": Result("[Exit code 139: SIGSEGV]", failed=True),
        r"printf '\e[31mred\e[0m \0 \xff 报告'": Result("red ␀ � 报告"),
    }

    assert {command: await agent.use("bash", command=command) for command in expected} == expected


async def test_a_timeout_says_how_to_get_longer(agent):
    result = await agent.use("bash", command="echo working; sleep 300", timeout=1)

    assert result.failed
    assert re.fullmatch(r"working\n\[Timed out.*`timeout`.*", result.text)


async def test_long_output_has_its_head_its_tail_and_a_way_to_the_rest(agent):
    result = await agent.use("bash", agent.call(1000), command="seq 100000")

    assert len(result.text) <= 1000
    assert result.text.startswith("1\n2\n")
    assert result.text.endswith("\n100000")
    log = re.search(r"/logs/\S+", result.text)[0]
    assert (await agent.use("grep", pattern="^54321$", path=log)).text == f"{log}:54321:54321"


async def test_a_command_too_long_for_the_kernel_is_explained(agent):
    result = await agent.use("bash", command="echo " + "x" * 3_000_000)

    assert result.failed
    assert "Write it to a file" in result.text


async def test_stop_returns_the_output_so_far(agent):
    call = agent.call()
    script = "import os, time; print('so far'); os.mkdir('begun'); time.sleep(300)"
    running = asyncio.create_task(agent.use("bash", call, command=f'python -c "{script}"'))
    await until((agent.folder / "begun").exists)
    running.cancel()

    assert await TOOLS["bash"].stop(call) == Result("so far\n[Stopped before it finished.]", True)


async def test_a_proposal_leaves_the_sandbox_asleep(sandbox_host):
    bash, sandbox = TOOLS["bash"], Sandbox(str(uuid.uuid4()))

    proposal = await bash.propose(sandbox, bash.arguments(command=" ls -l\n"))

    assert proposal.target == "ls -l"
    assert not Instance(sandbox.key).folder.exists()
