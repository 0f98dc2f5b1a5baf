"""The tool that runs a command."""

import re
import signal

from pydantic import Field, field_validator

from agents.tools import task
from agents.tools.arguments import SystemText, ToolArguments
from agents.tools.results import NOT_BEGUN, fitted, room
from agents.tools.tool import Call, Proposal, Tool
from conversations.background.logs import TERMINAL_CODES
from core.text import storable
from providers.exchange import Result
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import Finished

DESCRIPTION = """\
Run a bash command in your Linux sandbox and get its output (stdout and stderr together).
Each call is a fresh shell in /workspace: files persist, but `cd` and variables do not. \
There is no stdin, terminal or root. The network reaches only hosts that an admin has allowed. \
Installed: Node, git, curl, rg, and Python with pip, \
pytest, pandas, matplotlib, openpyxl, xlrd, PyYAML, python-docx, python-pptx, reportlab and pypdf.
Long output is cut to its start and end and saved to a file, so do not pipe to head or tail. \
For reading, changing and finding files, prefer the other tools."""

MAX_SECONDS = 3600
TASK_SECONDS, MAX_TASK_SECONDS = 3600, 24 * 3600
SIGNALS = {128 + number: number.name for number in signal.Signals}
ENDINGS = {
    "timed_out": "[Timed out and was killed. If it needs longer, set a larger `timeout`.]",
    "stopped": "[Stopped before it finished.]",
    "killed": "[Killed by a signal from inside the sandbox, or for lack of memory.]",
}


class Arguments(ToolArguments):
    command: SystemText = Field(min_length=1)
    background: bool = Field(False, description="Return at once, and be told when it ends.")
    timeout: int = Field(
        120,
        gt=0,
        description=f"Seconds, up to {MAX_SECONDS}. In the background, {TASK_SECONDS} unless set.",
    )
    until: SystemText = Field(
        "", description="A regex. Runs in the background, and is killed once its output matches."
    )

    @field_validator("until")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"it is not a valid regular expression ({error})") from None
        return pattern

    @property
    def is_task(self) -> bool:
        return self.background or bool(self.until)


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    if arguments.is_task:
        asked = arguments.timeout if "timeout" in arguments.model_fields_set else TASK_SECONDS
        seconds = min(asked, MAX_TASK_SECONDS)
        return await task.start(call, arguments.command, until=arguments.until, seconds=seconds)
    # Models that think in milliseconds ask for days; they get the most that is allowed.
    timeout = min(arguments.timeout, MAX_SECONDS)
    finished = await call.sandbox.run(
        call.id, call.boot, arguments.command, timeout=timeout, room=room(call)
    )
    return _result(finished)


@fitted
async def stop(call: Call) -> Result:
    if call.entry.details.get("background") and (started := await task.started_by(call)):
        return started  # A task outlives its turn.
    finished = await call.sandbox.stop(call.id, call.boot, room=room(call))
    return _result(finished) if finished else NOT_BEGUN


async def propose(sandbox: Sandbox, arguments: Arguments) -> Proposal:
    risk = "It can read, change or delete any file in this sandbox."
    action = "Run a command in the background" if arguments.is_task else "Run a command"
    return Proposal(action, storable(arguments.command.strip()), risk)


def _result(finished: Finished) -> Result:
    output = finished["head"]
    if finished["omitted"]:
        output += (
            f"\n[… {finished['omitted']:,} bytes left out. "
            f"Use read or grep on {finished['log']} to see them. …]\n{finished['tail']}"
        )
    output = TERMINAL_CODES.sub("", output).rstrip()
    if finished["code"] == 0:
        return Result(output or "[No output]")
    return Result(f"{output}\n{_ending(finished)}" if output else _ending(finished), failed=True)


def _ending(finished: Finished) -> str:
    if (code := finished["code"]) is None:
        return ENDINGS[finished["ending"]]
    return f"[Exit code {code}: {SIGNALS[code]}]" if code in SIGNALS else f"[Exit code {code}]"


TOOL = Tool("bash", DESCRIPTION, Arguments, run, propose=propose, stop=stop)
