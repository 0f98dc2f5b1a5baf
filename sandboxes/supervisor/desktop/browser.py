"""Keeps track of Chromium's tabs: which is active, what it is loading, and what it has to say."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sandboxes.supervisor.desktop import downloads
from sandboxes.supervisor.desktop.devtools import DevTools, DevToolsError
from sandboxes.supervisor.protocol import Message

LOOK_SECONDS, REACT_SECONDS, FETCH_SECONDS, LOAD_SECONDS = 0.03, 0.2, 2, 15
MAX_NEWS = 8


@dataclass(eq=False)
class Tab:
    id: str
    session: str
    title: str = ""
    url: str = ""
    loading: bool = False
    fetching: set[str] = field(default_factory=set)
    dialog: Message | None = None


class Browser:
    def __init__(self) -> None:
        self.devtools = DevTools(self._hear)
        self.tabs: list[Tab] = []
        self.news = deque[str](maxlen=MAX_NEWS)  # For the model, with its next result.
        self.downloads = downloads.Downloads()
        self._recent: list[Tab] = []  # The active one is last.

    @property
    def active(self) -> Tab | None:
        return self._recent[-1] if self._recent and not self.devtools.listening.done() else None

    async def start(self) -> None:
        await self.devtools.start()
        saving = {"behavior": "allowAndName", "downloadPath": str(downloads.FOLDER)}
        await self.devtools.ask("", "Browser.setDownloadBehavior", eventsEnabled=True, **saving)
        await self.devtools.ask("", "Target.setDiscoverTargets", discover=True)
        # A new tab waits for us, or a dialog that it opens at once would be missed.
        pages = {"filter": [{"type": "page"}], "flatten": True, "waitForDebuggerOnStart": True}
        await self.devtools.ask("", "Target.setAutoAttach", autoAttach=True, **pages)
        await until(lambda: bool(self.tabs), LOAD_SECONDS)

    async def ask(self, method: str, **params: Any) -> Message:
        """Ask the active tab."""
        return await self.devtools.ask(self.active.session if self.active else "", method, **params)

    def activate(self, tab: Tab) -> None:
        self._put_first(tab)
        self.devtools.tell("", "Target.activateTarget", targetId=tab.id)
        self.devtools.tell(tab.session, "Page.bringToFront")  # Keys would go to the address bar.

    async def refresh(self) -> None:
        """Chromium does not announce every change of title."""
        for info in (await self.devtools.ask("", "Target.getTargets"))["targetInfos"]:
            self._rename(info)

    async def follow_person(self) -> None:
        """Make the tab in front the active one. No event says that a person has switched."""
        for tab in reversed(self._recent if len(self._recent) > 1 else []):
            asking = self.devtools.ask(
                tab.session, "Runtime.evaluate", expression="document.hidden"
            )
            with suppress(DevToolsError, TimeoutError):
                if not (await asyncio.wait_for(asking, 1))["result"].get("value"):
                    return self._put_first(tab) if tab in self.tabs else None

    async def settle(self) -> None:
        """Wait for what an action set off, within reason."""
        await asyncio.sleep(REACT_SECONDS)
        await until(lambda: not (self.active and self.active.loading), LOAD_SECONDS)
        await until(lambda: not self.downloads.under_way, LOAD_SECONDS)
        if (tab := self.active) and tab.fetching:
            await until(lambda: not tab.fetching, FETCH_SECONDS)
            tab.fetching.clear()  # A stream never ends, and must not slow every action.
            await asyncio.sleep(REACT_SECONDS)

    def _put_first(self, tab: Tab) -> None:
        self._recent = [*(each for each in self._recent if each is not tab), tab]

    def _rename(self, info: Message) -> None:
        for tab in self.tabs:
            if tab.id == info["targetId"]:
                tab.title, tab.url = info["title"], info["url"]

    def _hear(self, session: str, name: str, event: Message) -> None:
        if tab := next((each for each in self.tabs if each.session == session), None):
            return self._hear_tab(tab, name, event)
        match name:
            case "Target.attachedToTarget":
                self._adopt(event["sessionId"], event["targetInfo"])
            case "Target.targetInfoChanged":
                self._rename(event["targetInfo"])
            case "Target.detachedFromTarget":
                self.tabs = [tab for tab in self.tabs if tab.session != event["sessionId"]]
                self._recent = [tab for tab in self._recent if tab in self.tabs]
            case "Browser.downloadWillBegin":
                self.downloads.begin(event)
            case "Browser.downloadProgress" if sentence := self.downloads.progress(event):
                self.news.append(sentence)

    def _adopt(self, session: str, info: Message) -> None:
        for method in ("Page.enable", "Runtime.enable", "Network.enable"):
            self.devtools.tell(session, method)
        self.devtools.tell(session, "Runtime.runIfWaitingForDebugger")
        if not info.get("subtype"):  # A page that is loaded ahead of time is not a tab.
            if self.tabs:
                self.news.append("A new tab opened.")
            self.tabs.append(Tab(info["targetId"], session, info["title"], info["url"]))
            self._put_first(self.tabs[-1])

    def _hear_tab(self, tab: Tab, name: str, event: Message) -> None:
        match name:
            case "Page.frameStartedLoading" if event["frameId"] == tab.id:
                tab.loading = True
            case "Page.frameStoppedLoading" if event["frameId"] == tab.id:
                tab.loading = False
            case "Page.javascriptDialogOpening":
                tab.dialog = event
            case "Page.javascriptDialogClosed":
                tab.dialog = None
            case "Network.requestWillBeSent" if event.get("type") in ("Document", "XHR", "Fetch"):
                tab.fetching.add(event["requestId"])
            case "Network.loadingFinished" | "Network.loadingFailed":
                tab.fetching.discard(event["requestId"])
            case "Runtime.exceptionThrown":
                details = event["exceptionDetails"]
                text = details.get("exception", {}).get("description") or details["text"]
                if (sentence := f"Script error: {' '.join(text.split())[:200]}") not in self.news:
                    self.news.append(sentence)


async def until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(LOOK_SECONDS)
