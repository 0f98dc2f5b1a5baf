"""The tool that replaces one passage of a file."""

from agents.tools import changes
from agents.tools.arguments import SandboxPath, ToolArguments
from agents.tools.results import fitted
from agents.tools.tool import Call, Proposal, Tool
from providers.exchange import Result
from sandboxes.client import Sandbox

DESCRIPTION = """\
Replace the text `old` with `new` in a file that you have read. `old` must match exactly one \
place, with the same indentation and without read's line numbers: keep it short, adding nearby \
lines only to make it unique. The file's line endings are kept."""


class Arguments(ToolArguments):
    path: SandboxPath
    old: str
    new: str


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    changed = await call.sandbox.edit(
        call.id, call.boot, arguments.path, arguments.old, arguments.new
    )
    return changes.described(changed)


async def propose(sandbox: Sandbox, arguments: Arguments) -> Proposal:
    diff = await changes.diff(sandbox, arguments.path, arguments.old, arguments.new)
    return Proposal("Edit a file", arguments.path, "It changes part of this file.", diff)


TOOL = Tool("edit", DESCRIPTION, Arguments, run, propose=propose, stop=changes.stop)
