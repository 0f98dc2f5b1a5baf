"""Answers for the desktop. The agent's actions and people's input both pass here, in one loop,
so that a take-over has no gap in which both can act."""

import asyncio
import os
import signal
import socket
import sys
import time
from collections import deque
from contextlib import closing, suppress
from functools import partial
from urllib.parse import urlsplit

from sandboxes.supervisor import keeper, processes
from sandboxes.supervisor.desktop import programs, viewers
from sandboxes.supervisor.desktop.actions import Action
from sandboxes.supervisor.desktop.browser import Browser, Tab, until
from sandboxes.supervisor.desktop.control import Control, TakenError
from sandboxes.supervisor.desktop.pages import Pages
from sandboxes.supervisor.desktop.places import Places
from sandboxes.supervisor.desktop.programs import Stream
from sandboxes.supervisor.desktop.screen import Screen, copy, first_of
from sandboxes.supervisor.protocol import Message, RefusedError, decode, encode, failure

ACTION_SECONDS, HUNG_SECONDS, UNUSED_SECONDS = 50, 30, 30 * 60
MAX_VIEWERS, MAX_REQUEST_BYTES = 20, 256 * 1024
PAST_A_DIALOG = ("accept", "dismiss", "read", "switch_tab", "close_tab", "new_tab")
TAKEN = (
    "{name} has taken over the browser, so {outcome}. Do not retry or work around it: "
    "ask them to say when they have handed it back, then read the page."
)
STUCK = f"The page did not answer in {ACTION_SECONDS} seconds. Read it, or close its tab."


class Driver:
    def __init__(self, door: socket.socket) -> None:
        self._door = door
        self._control, self._pages, self._places = Control(), Pages(), Places()
        self._screen = Screen(self._control)
        self._browser: Browser | None = None
        self._launching: asyncio.Task[Browser] | None = None
        self._turn = asyncio.Lock()
        self._refusals = deque[str](maxlen=20)  # The proxy's.
        self._tasks: set[asyncio.Task[None]] = set()
        self._used = time.monotonic()
        self._disturbed = False

    async def run(self) -> None:
        """Return once unused, or if the screen has gone. The supervisor then kills the rest."""
        self._started = asyncio.create_task(self._screen.start())
        asyncio.get_running_loop().add_reader(self._door, self._accept)
        await asyncio.wait([self._started])
        await asyncio.sleep(1)  # Whoever waited for it is told if it failed.
        with suppress(ProcessLookupError):
            while not self._started.exception() and time.monotonic() < self._used + UNUSED_SECONDS:
                os.kill(self._screen.pid, 0)
                self._control.lapse(time.monotonic())
                if self._control.viewers:
                    self._used = time.monotonic()
                await asyncio.sleep(1)

    def _accept(self) -> None:
        line, descriptors, _, _ = socket.recv_fds(self._door, MAX_REQUEST_BYTES, 1)
        if not descriptors:
            return self._refusals.append(decode(line)["note"])
        connection = socket.socket(fileno=descriptors[0])
        connection.set_inheritable(False)
        self._tasks.add(task := asyncio.create_task(self._serve(connection, decode(line))))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, connection: socket.socket, request: Message) -> None:
        reader, writer = await asyncio.open_connection(sock=connection)
        with closing(writer), suppress(OSError):
            try:
                await asyncio.shield(self._started)
                if request["do"] == "view":
                    return await self._view((reader, writer), request)
                reply = {"value": await self._answer(request)}
            except RefusedError as refusal:
                code = "taken" if isinstance(refusal, TakenError) else "desktop_failed"
                reply = failure("refused", str(refusal)) | {"code": code}
            except Exception as error:
                reply = failure("unavailable", f"The desktop failed: {error!r}")
            writer.write(encode(reply))
            await writer.drain()

    async def _answer(self, request: Message) -> object:
        match request["do"]:
            case "act" | "read":
                return await self._act(request)
            case "describe":
                return await self._describe(request)
            case "start" if request["browser"]:
                await self._open_browser()
            case "take_over":
                self._control.take(request["person"])
                self._disturbed = True
            case "hand_back":
                self._control.hand_back(request["person"])
        return await self._state()

    async def _describe(self, request: Message) -> list[str] | None:
        if element := self._pages.elements.get(request["ref"]):
            return [element.called, element.url]
        page = (await self._state())["page"]
        if self._browser and (tab := self._own_tab(self._browser, request["agent"])):
            return ["", tab.url[:2000]]
        return ["", page["url"]] if page else None

    def _own_tab(self, browser: Browser, agent: str) -> Tab | None:
        """After a take-over, whoever acts first goes on where the person left off."""
        return None if self._disturbed else self._places.find(agent, browser.tabs)

    async def _state(self) -> Message:
        page = None
        if (browser := self._browser) and browser.active:
            with suppress(RefusedError, TimeoutError):
                async with asyncio.timeout(2):
                    await browser.refresh()
                    if self._control.person:
                        await browser.follow_person()
            if tab := browser.active:
                page = {"title": tab.title[:200], "url": tab.url[:2000]}
        return {"running": True, "controller": self._control.person, "page": page}

    async def _view(self, viewer: Stream, request: Message) -> None:
        if self._control.viewers.total() >= MAX_VIEWERS:
            raise RefusedError(f"{MAX_VIEWERS} tabs are watching this screen already.")
        server = await self._screen.view()
        viewer[1].write(encode({"value": None, "frames": True}))
        speaking = viewers.pass_on(viewer[0], server[1], self._control, request["person"])
        with closing(server[1]), self._control.viewing(request["person"]), suppress(OSError):
            await first_of(speaking, copy(server[0], viewer[1]))

    async def _open_browser(self) -> Browser:
        self._used = time.monotonic()
        if self._browser and self._browser.active:
            with suppress(RefusedError, TimeoutError):  # It may be dying, or hung.
                await asyncio.wait_for(self._browser.refresh(), HUNG_SECONDS)
                return self._browser
        if self._launching is None or self._launching.done():
            self._launching = asyncio.create_task(self._launch())
        return await asyncio.shield(self._launching)

    async def _launch(self) -> Browser:
        if self._browser:  # A person has closed its last tab, or it has crashed.
            self._browser.devtools.listening.cancel()
            await asyncio.wait([self._browser.devtools.listening])
        browser = Browser()
        try:
            await asyncio.wait_for(browser.start(), programs.START_SECONDS)
        except (RefusedError, TimeoutError):
            browser.devtools.listening.cancel()
            raise RefusedError("Chromium could not start in the sandbox.") from None
        self._browser = browser
        return browser

    async def _act(self, request: Message) -> str:
        async with self._turn:
            self._refuse_if_taken("nothing was done")
            if request["do"] == "read" and not (self._browser and self._browser.active):
                return ""
            browser = await self._open_browser()
            self._refuse_if_taken("nothing was done")
            self._refusals.clear()
            try:
                async with asyncio.timeout(ACTION_SECONDS):
                    said = await first_of(self._perform(browser, request), self._until_taken())
            except TimeoutError:
                raise RefusedError(STUCK) from None
            except RefusedError as refusal:
                host = urlsplit(request.get("url", "")).hostname
                why = next((note for note in self._refusals if host and host in note), "")
                raise RefusedError(f"{refusal} {why}".rstrip()) from None
            finally:
                if browser.active:
                    self._places.leave(request["agent"], browser.active)
            element = self._pages.elements.get(request.get("ref", 0))
            return f"On: {element.called}\n{said}" if element else str(said)

    async def _until_taken(self) -> None:
        while await self._control.taken.wait():
            self._refuse_if_taken("this was cut off, and may have happened")

    def _refuse_if_taken(self, outcome: str) -> None:
        if person := self._control.person:
            raise RefusedError(TAKEN.format(name=person["name"], outcome=outcome))

    async def _take_place(self, browser: Browser, agent: str, action: str) -> str:
        """Bring the agent's tab to the front, and return an action that spares others' pages."""
        tab = self._own_tab(browser, agent)
        if self._disturbed:
            await browser.follow_person()
            browser.news.append("A person has used the browser since your last call.")
            self._disturbed = False
        tab = tab or browser.active
        if tab and action == "open" and self._places.is_anothers(agent, tab):
            if freed := self._places.vacate(browser.tabs):
                tab = freed
            else:
                action = "new_tab"
        if tab:
            browser.activate(tab)
        return action

    async def _perform(self, browser: Browser, request: Message) -> str:
        name = await self._take_place(browser, request["agent"], request["action"])
        if (tab := browser.active) and tab.dialog and name not in PAST_A_DIALOG:
            raise RefusedError("A dialog is open. Use `accept` or `dismiss` first.")
        report = partial(
            self._pages.report, browser, offset=request["offset"], room=request["room"]
        )
        known = tab.dialog if tab else None

        def asks() -> bool:
            return bool((now := browser.active) and now.dialog and now.dialog is not known)

        async def act() -> str:
            if known and name == "read":
                return await report()
            said = await getattr(Action(browser, self._pages, request), name)()
            if isinstance(said, str):
                return said
            if name != "read":
                await browser.settle()
            return await report()

        # A page that shows a dialog answers nothing until that is closed.
        return await first_of(act(), until(asks, ACTION_SECONDS + 1)) or await report()


def drive(door: socket.socket) -> None:
    processes.adopt_orphans()
    os.nice(keeper.NICENESS)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # `pkill python` is not meant for us.
    sys.setrecursionlimit(10_000)  # Pages nest deeply.
    asyncio.run(Driver(door).run())
