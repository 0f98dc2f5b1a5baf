"""The tool that finds lines by their content."""

from pydantic import Field

from agents.tools.arguments import SandboxPath, SystemText, ToolArguments
from agents.tools.results import fitted, room
from agents.tools.tool import Call, Tool
from providers.exchange import Result

DESCRIPTION = """\
Search inside files with a ripgrep regular expression; start it with (?i) to ignore case. \
Returns path:line:text. Skips binary and git-ignored files."""


class Arguments(ToolArguments):
    pattern: SystemText
    path: SandboxPath = Field(".", description="File or folder to search.")
    glob: SystemText = Field("", description="Only files that match, such as *.py.")


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    found = await call.sandbox.search(
        arguments.path, glob=arguments.glob, pattern=arguments.pattern, room=room(call)
    )
    notes = ["[There are more. Narrow `pattern`, `path` or `glob`.]"] if found["more"] else []
    return Result("\n".join(found["lines"] + notes) or "No lines match.")


TOOL = Tool("grep", DESCRIPTION, Arguments, run)
