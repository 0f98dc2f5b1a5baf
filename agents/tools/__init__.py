"""The agent's tools. Their order is fixed, because providers cache the prompt that lists them."""

from typing import Any

from agents.tools import ask, bash, edit, glob, grep, present, read, reread, task, write
from agents.tools.tool import Tool

CORE: list[Tool[Any]] = [
    bash.TOOL,
    read.TOOL,
    write.TOOL,
    edit.TOOL,
    glob.TOOL,
    grep.TOOL,
    task.TOOL,
    present.TOOL,
    ask.TOOL,
    reread.TOOL,
]
# These reach the model only through an offer: see `agents.prompt.OFFERS`.
_OFFERED: list[Tool[Any]] = []
TOOLS = {tool.name: tool for tool in CORE + _OFFERED}
