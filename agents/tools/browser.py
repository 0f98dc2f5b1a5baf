"""The tools that use the sandbox's browser: one acts, with approval, and one only reads."""

import posixpath
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, Self
from urllib.parse import quote, urlsplit

from pydantic import Field, field_validator, model_validator

from agents.offers import Offer, Setting
from agents.tools.arguments import SandboxPath, SystemText, ToolArguments
from agents.tools.results import fitted, room
from agents.tools.tool import Call, Proposal, Tool
from conversations.models import Entry
from core.text import storable
from providers.exchange import Result
from sandboxes import desktop
from sandboxes.client import Sandbox, SandboxUnavailableError
from sandboxes.supervisor.protocol import WORKSPACE

DESCRIPTION = """\
Act in the sandbox's Chromium, which the person can watch and take over. It reaches localhost and \
allowed hosts. Returns the page as text, with controls as [ref role "name"]. Actions: \
open, new_tab (url); click, hover (ref, or exact plain text); type (ref, text, submit), which \
replaces a field's text; select (ref, text); press (text, such as Enter or Control+a); \
scroll (text: down, up, left or right); upload (ref, path); back; switch_tab, close_tab (tab); \
accept (text), dismiss for a dialog; screenshot (path, a .png). Downloads go to downloads/. \
For passwords, ask the person to take over."""
READ_DESCRIPTION = "Read your tab of the browser again, or further on."

AFTER_ACTING = 8000  # Characters. Most of a page is unchanged, and the rest can be read.
# What each action needs, and what its approval card calls it.
ACTIONS = {
    "open": (["url"], "Open a page"),
    "new_tab": (["url"], "Open a page in a new tab"),
    "click": ([], "Click {}"),
    "hover": ([], "Point at {}"),
    "type": (["ref"], "Type in {}"),
    "select": (["ref", "text"], "Choose an option in {}"),
    "press": (["text"], "Press {}"),
    "scroll": ([], "Scroll the page"),
    "upload": (["ref", "path"], "Upload a file"),
    "back": ([], "Go back a page"),
    "switch_tab": (["tab"], "Switch tab"),
    "close_tab": ([], "Close a tab"),
    "accept": ([], "Accept the page's dialog"),
    "dismiss": ([], "Dismiss the page's dialog"),
    "screenshot": ([], "Save a screenshot"),
}
RISK = "It acts in the browser as whoever is signed in there."


class Arguments(ToolArguments):
    action: Literal[tuple(ACTIONS)]  # type: ignore[valid-type]
    url: SystemText = Field("", max_length=4000)
    ref: int = Field(0, ge=0)
    text: SystemText = Field("", max_length=10_000)
    submit: bool = False
    path: SandboxPath = Field("", max_length=1000)
    tab: int = Field(0, ge=0)

    @field_validator("url")
    @classmethod
    def _whole(cls, url: str) -> str:
        if (url := url.strip()).startswith(("/", "./")):
            return f"file://{quote(posixpath.normpath(posixpath.join(WORKSPACE, url)))}"
        if re.match(r"(localhost|[\d.]+)(:\d+)?(/|$)", url):
            return f"http://{url}"
        if url and urlsplit(url).scheme not in ("http", "https", "file"):
            raise ValueError("it must start with http://, https://, or ./ for a file")
        return url

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if lacking := [name for name in ACTIONS[self.action][0] if not getattr(self, name)]:
            raise ValueError(f"`{self.action}` needs {' and '.join(lacking)}")
        if self.action in ("click", "hover") and not (self.ref or self.text):
            raise ValueError(f"`{self.action}` needs ref or text")
        if self.action == "screenshot" and self.path and not self.path.endswith(".png"):
            raise ValueError("a screenshot's path must end in .png")
        return self


class ReadArguments(ToolArguments):
    offset: int = Field(0, ge=0)
    wait_for: SystemText = Field("", max_length=1000, description="Text to wait 15 s for.")


@fitted
async def act(call: Call, arguments: Arguments) -> Result:
    fields = arguments.model_dump(exclude_defaults=True) | {"room": min(room(call), AFTER_ACTING)}
    agent = _agent(call.entry)
    return Result(await desktop.act(call.sandbox, call.id, call.boot, agent=agent, **fields))


@fitted
async def read(call: Call, arguments: ReadArguments) -> Result:
    agent, text, offset = _agent(call.entry), arguments.wait_for, arguments.offset
    page = await desktop.read(call.sandbox, agent=agent, text=text, offset=offset, room=room(call))
    return Result(page or "The browser is not running. Open a page first.", failed=not page)


def _agent(call: Entry) -> str:
    """Each conversation, and so each subagent, keeps to a tab of its own."""
    return str(call.conversation_id)


async def _for_its_tab(call: Entry, arguments: Arguments) -> Tool[Arguments]:
    return replace(TOOL, propose=partial(propose, agent=_agent(call)))


async def propose(sandbox: Sandbox, arguments: Arguments, agent: str = "") -> Proposal:
    """The target is what "similar" means: the same address or file, or else the same site."""
    action, text = arguments.action, storable(arguments.text)
    title = ACTIONS[action][1]
    if action in ("open", "new_tab"):
        risk = "The site gets this address, and any sign-in that the browser has for it."
        return Proposal(title, storable(arguments.url), risk)
    if action == "screenshot":
        path = storable(arguments.path or "screenshots/")
        return Proposal(title, path, "It writes a picture of the page there.")
    called, site = await _whereabouts(sandbox, arguments.ref, agent)
    if action == "upload":
        return Proposal(title, f"{storable(arguments.path)}\n{site}", "The site gets this file.")
    enters = action in ("type", "select", "accept") and text
    entered = f"It enters “{text}”{' and presses Enter' * arguments.submit}. " if enters else ""
    title = title.format(called if arguments.ref and action != "press" else f"“{text[:200]}”")
    return Proposal(title, site, entered + RISK)


async def _whereabouts(sandbox: Sandbox, ref: int, agent: str) -> tuple[str, str]:
    """Return what the element is called and the site that it, or else the agent's tab, is on."""
    called = url = ""
    with suppress(SandboxUnavailableError):
        called, url = await desktop.describe(sandbox, ref, agent=agent) or (called, url)
    called = called or f"element {ref}"
    origin = re.match(r"(https?://)(?:[^/]*@)?([^/]+)", url)
    # Never a bare address, or leave to open one would be leave to act there.
    return called, f"On {''.join(origin.groups()) if origin else url[:200] or 'the open page'}"


def offer(setting: Setting) -> Offer | None:
    if setting.read_only or not setting.sandbox or desktop.problem():
        return None
    return Offer(tools=[TOOL.spec, READ_TOOL.spec])


TOOL: Tool[Arguments] = Tool(
    "browser", DESCRIPTION, Arguments, act, propose=propose, repeatable=False, variant=_for_its_tab
)
READ_TOOL = Tool("browser_read", READ_DESCRIPTION, ReadArguments, read)
