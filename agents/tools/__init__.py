"""The agent's tools. Their order is fixed, because providers cache the prompt that lists them."""

from typing import Any

from agents.tools import (
    ask,
    bash,
    browser,
    edit,
    glob,
    grep,
    memories,
    present,
    pull_request,
    read,
    reread,
    search_connectors,
    skill,
    subagents,
    sync,
    task,
    write,
)
from agents.tools.prior import offer as prior
from agents.tools.tool import Tool
from agents.web import image_tool
from agents.web import tools as web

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
_OFFERED: list[Tool[Any]] = [
    *subagents.TOOLS,
    web.SEARCH,
    web.READ,
    image_tool.TOOL,
    *memories.TOOLS,
    *prior.TOOLS,
    browser.TOOL,
    browser.READ_TOOL,
    skill.TOOL,
    sync.TOOL,
    pull_request.TOOL,
    search_connectors.TOOL,
]
TOOLS = {tool.name: tool for tool in CORE + _OFFERED}
