"""The tool that presents a file or a folder as an artifact."""

from agents.tools.arguments import SandboxPath, ToolArguments
from agents.tools.results import fitted
from agents.tools.tool import Call, Tool
from artifacts.versions import present
from providers.exchange import Result

DESCRIPTION = """\
Show the person a finished file or folder, which they can preview and download. Present the same \
path again for a new version. A site is a folder with index.html and relative links; it can load \
nothing from the internet."""


class Arguments(ToolArguments):
    path: SandboxPath
    title: str = ""


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    path, title = arguments.path, arguments.title.strip()
    shown = await present(call=call.entry, sandbox=call.sandbox, path=path, title=title)
    return Result(f"The person now sees “{shown['title']}”, version {shown['version']}.")


TOOL = Tool("present", DESCRIPTION, Arguments, run)
