"""The tool that reads a text file."""

from pydantic import Field

from agents.tools.arguments import SandboxPath, ToolArguments
from agents.tools.results import counted, fitted, room
from agents.tools.tool import Call, Tool
from providers.exchange import Result

DESCRIPTION = """\
Read a text file. Paths are relative to /workspace. Each line is shown after its number and a tab, \
which are not part of the file. A long file comes in parts; the result says how to get the next."""


class Arguments(ToolArguments):
    path: SandboxPath
    offset: int = Field(1, ge=0, description="First line to read.")
    limit: int = Field(2000, gt=0, description="Most lines to read.")


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    first = max(arguments.offset, 1)
    page = await call.sandbox.read(
        arguments.path, offset=first, limit=arguments.limit, room=room(call)
    )
    lines, total = page["lines"], page["total"]
    if total == 0:
        return Result("[The file is empty.]")
    if not lines:
        length = f"has only {counted(total, 'line')}" if total else "ends before that"
        return Result(f"There is no line {first}: {arguments.path} {length}.", failed=True)
    last = first + len(lines) - 1
    notes = []
    if page["undecodable"]:
        notes.append(r"[Bytes that are not UTF-8 are shown as \xNN. `iconv` can convert the file.]")
    if page["cut"]:
        notes.append("[Long lines were cut. See the rest with bash: sed -n Np FILE | cut -c M-]")
    if last != total:
        whole = f" of {total}" if total else ""
        notes.append(f"[Lines {first}-{last}{whole}. Continue with offset={last + 1}.]")
    return Result("\n".join(lines + notes))


TOOL = Tool("read", DESCRIPTION, Arguments, run)
