"""The tool that writes a whole file."""

from agents.tools import changes
from agents.tools.arguments import SandboxPath, ToolArguments
from agents.tools.results import fitted
from agents.tools.tool import Call, Proposal, Tool
from providers.exchange import Result
from sandboxes.client import Sandbox

DESCRIPTION = """\
Create a file, and any missing folders, or replace all of an existing file. \
To change part of a file, use edit."""


class Arguments(ToolArguments):
    path: SandboxPath
    content: str


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    changed = await call.sandbox.write(call.id, call.boot, arguments.path, arguments.content)
    return changes.described(changed)


async def propose(sandbox: Sandbox, arguments: Arguments) -> Proposal:
    diff = await changes.diff(sandbox, arguments.path, None, arguments.content)
    risk = "It creates this file, or replaces all that is in it."
    return Proposal("Write a file", arguments.path, risk, diff)


TOOL = Tool("write", DESCRIPTION, Arguments, run, propose=propose, stop=changes.stop)
