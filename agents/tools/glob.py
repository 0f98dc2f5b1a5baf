"""The tool that finds files by name."""

from pydantic import Field

from agents.tools.arguments import SandboxPath, SystemText, ToolArguments
from agents.tools.results import fitted, room
from agents.tools.tool import Call, Tool
from providers.exchange import Result

DESCRIPTION = """\
List files whose names match a glob: `*.py` (at any depth), `src/**/*.{ts,tsx}`, or `*` for all. \
Skips .git, node_modules and .venv unless `path` is inside them."""


class Arguments(ToolArguments):
    pattern: SystemText
    path: SandboxPath = Field(".", description="Folder to search.")


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    found = await call.sandbox.search(
        arguments.path, glob=arguments.pattern, pattern=None, room=room(call)
    )
    notes = ["[There are more. Narrow `pattern` or `path`.]"] if found["more"] else []
    return Result("\n".join(found["lines"] + notes) or "No files match.")


TOOL = Tool("glob", DESCRIPTION, Arguments, run)
