"""Starts Chromium and speaks its DevTools protocol, over a socket that has no name or port."""

import asyncio
import itertools
import json
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandboxes.supervisor import outlet
from sandboxes.supervisor.desktop import programs
from sandboxes.supervisor.protocol import BROWSER_PROFILE, HOME, Message, RefusedError

PROFILE = Path(HOME, BROWSER_PROFILE)
MAX_MESSAGE_BYTES = 256 * 1024 * 1024
NOWHERE = "http://localhost:9"  # Chromium refuses this port, so its calls home never leave it.
DIRECT = "<-loopback>;localhost;*.localhost;127.0.0.1;[::1];0.0.0.0;sandbox"
FEATURES_OFF = [
    *("Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication"),
    *("NetworkTimeServiceQuerying", "HttpsUpgrades", "BackForwardCache", "PreconnectToSearch"),
    *("SpareRendererForSitePerProcess", "AimEnabled", "AimServerEligibilityEnabled"),
]
FLAGS = [
    *("--remote-debugging-pipe", f"--user-data-dir={PROFILE}", "--class=Chromium"),
    *(f"--proxy-server=127.0.0.1:{outlet.PORT}", f"--proxy-bypass-list={DIRECT}"),
    # Its own sandbox needs namespaces, which ours forbids. `--test-type` drops the warning bar.
    *("--no-sandbox", "--test-type", "--disable-gpu", "--disable-dev-shm-usage"),
    # Frames share their page's process, so they are read with it and cost few threads.
    *("--disable-site-isolation-trials", "--renderer-process-limit=6"),
    *("--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"),
    *("--password-store=basic", "--disable-extensions", "--disable-smooth-scrolling"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *(f"--{name}={NOWHERE}" for name in ("gaia-url", "gcm-checkin-url", "google-base-url")),
    f"--component-updater=url-source={NOWHERE}",
    f"--disable-features={','.join(FEATURES_OFF)}",
    "about:blank",
]
CLOSED = "The browser closed. Open the page again."


class DevToolsError(RefusedError):
    """Chromium would not do as it was told."""


class DevTools:
    def __init__(self, hear: Callable[[str, str, Message], None]) -> None:
        """`hear` is given each event's session, name and fields."""
        self._hear = hear
        self._numbers = itertools.count(1)
        self._awaited: dict[int, asyncio.Future[Message]] = {}

    async def start(self) -> None:
        _remove_singleton()
        ours, theirs = socket.socketpair()
        with theirs:
            self._pid = programs.spawn("Chromium", FLAGS, dict.fromkeys((3, 4), theirs.fileno()))
        reader, self._writer = await asyncio.open_connection(sock=ours, limit=MAX_MESSAGE_BYTES)
        self.listening = asyncio.create_task(self._listen(reader))
        await self.ask("", "Browser.getVersion")
        _remove_singleton()

    def tell(self, session: str, method: str, **params: Any) -> int:
        number = next(self._numbers)
        message = {"id": number, "method": method, "params": params}
        where = {"sessionId": session} if session else {}
        self._writer.write(json.dumps(message | where).encode() + b"\0")
        return number

    async def ask(self, session: str, method: str, **params: Any) -> Message:
        if self.listening.done():
            raise RefusedError(CLOSED)
        number = self.tell(session, method, **params)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        try:
            reply = await self._awaited[number]
        finally:
            del self._awaited[number]
        if "error" in reply:
            raise DevToolsError(f"The browser refused: {reply['error']['message']}.")
        return dict(reply["result"])

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                while True:
                    self._take(json.loads((await reader.readuntil(b"\0"))[:-1]))
        finally:
            self._writer.close()
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
            for awaited in self._awaited.values():
                if not awaited.done():
                    awaited.set_exception(RefusedError(CLOSED))

    def _take(self, message: Message) -> None:
        if "id" not in message:
            self._hear(message.get("sessionId", ""), message["method"], message.get("params", {}))
        elif (awaited := self._awaited.get(message["id"])) and not awaited.done():
            awaited.set_result(message)


def _remove_singleton() -> None:
    """Through that socket, a command that ran Chromium could open tabs in this one."""
    with suppress(OSError):
        (PROFILE / "SingletonSocket").resolve().unlink()
    for name in ("SingletonSocket", "SingletonLock", "SingletonCookie"):
        (PROFILE / name).unlink(missing_ok=True)
