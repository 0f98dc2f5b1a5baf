"""How web and worker processes use a sandbox's desktop. Its driver holds who has control."""

import socket
from typing import Any, cast

from typing_extensions import TypedDict

from core.errors import RefusalError
from core.text import storable
from sandboxes.client import Sandbox
from sandboxes.streams import FileRefusalError
from sandboxes.supervisor.desktop.programs import missing
from workspaces.models import User

INSTALL = "sudo apt install chromium tigervnc-standalone-server openbox"


class Controller(TypedDict):
    id: str
    name: str


class ActivePage(TypedDict):
    title: str
    url: str


class DesktopState(TypedDict):
    """`problem` says why there can be no desktop, and `fix` is the command that would end it.

    `controller` is the person who has taken over, and `page` is the browser's active tab.
    """

    problem: str
    fix: str
    running: bool
    controller: Controller | None
    page: ActivePage | None


def problem() -> str:
    if not (names := missing()):
        return ""
    return (
        f"This server does not have {', '.join(names)}. "
        "A site admin can install what is missing, then restart CubePlex."
    )


async def state(sandbox: Sandbox) -> DesktopState:
    return _state(await _unless_off(sandbox, "state"))


async def start(sandbox: Sandbox, *, browser: bool) -> DesktopState:
    if why := problem():
        raise RefusalError("no_desktop", f"{why} On Debian: {INSTALL}", status=503)
    await sandbox.wake()
    return _state(await sandbox.ask_desktop("start", browser=browser))


async def take_over(sandbox: Sandbox, user: User) -> DesktopState:
    if (answer := await _unless_off(sandbox, "take_over", person=_person(user))) is None:
        raise RefusalError("not_running", "The desktop is not running. Start it first.", status=409)
    return _state(answer)


async def hand_back(sandbox: Sandbox, user: User) -> DesktopState:
    return _state(await _unless_off(sandbox, "hand_back", person=_person(user)))


async def view(sandbox: Sandbox, user: User) -> socket.socket:
    """Return a VNC connection whose keys and clicks count only while this person has control."""
    return await sandbox.view_desktop(person=_person(user))


async def act(sandbox: Sandbox, id: str, boot: str, **fields: Any) -> str:
    """Do something in the browser, at most once, and return the page that it leads to."""
    return str(await sandbox.ask_desktop("act", id=id, boot=boot, offset=0, **fields))


async def read(sandbox: Sandbox, *, agent: str, text: str, offset: int, room: int) -> str | None:
    """Return the agent's tab as text, once it shows `text`. None: the desktop is off."""
    fields = {"action": "read", "text": text, "offset": offset, "room": room}
    return cast(str | None, await _unless_off(sandbox, "read", agent=agent, **fields))


async def describe(sandbox: Sandbox, ref: int, *, agent: str) -> tuple[str, str] | None:
    """Return what a numbered element is called, and its page's address, or else the agent's."""
    found = await _unless_off(sandbox, "describe", ref=ref, agent=agent)
    return (storable(found[0]), storable(found[1])) if found else None


async def _unless_off(sandbox: Sandbox, do: str, **fields: Any) -> Any:
    try:
        return await sandbox.ask_desktop(do, **fields)
    except FileRefusalError as refusal:
        if refusal.code != "paused":
            raise
        return None


def _person(user: User) -> Controller:
    return {"id": str(user.pk), "name": user.name}


def _state(answer: Any) -> DesktopState:
    why, page = problem(), answer and answer["page"]
    return {
        "problem": why,
        "fix": INSTALL if why else "",
        "running": answer is not None,
        "controller": answer and answer["controller"],
        "page": {"title": storable(page["title"]), "url": storable(page["url"])} if page else None,
    }
