"""CubePlex: REST with the session cookie for requests, one WebSocket for everything pushed."""

import asyncio
import json
import sys
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from subprocess import PIPE
from typing import Any
from uuid import uuid4

import aiohttp

from benchmarks.drivers import Chat, Http, account
from benchmarks.model import MODEL
from benchmarks.servers import Server
from cubeplex.launcher import ROOT

API = "/api/v1/"
SIGN_IN = "/accounts/login/"
GAP_PATIENCE = 0.5  # As in the web app: every delta after a gap shows the same gap.


class CubePlex(Http):
    def __init__(self, server: Server, user: int) -> None:
        super().__init__(server.url, user)
        self._server, self._account = server, account(user)
        self._reader: asyncio.Task[None] | None = None
        # The open conversation, the `seq` that we hold of it, and its events still to be read.
        self._followed: str | None = None
        self._seq: int | None = None
        self._events = asyncio.Queue[dict[str, Any]]()

    @staticmethod
    async def add_accounts(server: Server, users: Sequence[int]) -> None:
        await _seed(server, "add_accounts", accounts=[account(user) for user in users])

    async def sign_in(self) -> None:
        async with self.http.get(SIGN_IN, raise_for_status=True) as page:
            token = page.cookies["csrftoken"].value
        form = {"login": self._account["email"], "password": self._account["password"]}
        form["csrfmiddlewaretoken"] = token
        async with self.http.post(SIGN_IN, data=form, allow_redirects=False) as answer:
            if answer.status != 302:
                raise RuntimeError(f"signing in was answered with {answer.status}")
            self._csrf_token = answer.cookies["csrftoken"].value
        self.workspace = (await self.call("GET", f"{API}workspaces/"))["results"][0]["id"]
        await self._connect()

    async def _connect(self) -> None:
        self._socket = await self.http.ws_connect(f"{API}socket/", origin=self.url, compress=15)
        self._reader = asyncio.create_task(self._read())
        await self._follow(None)

    async def store(self, histories: Mapping[str, Sequence[str]]) -> list[Chat]:
        email = self._account["email"]
        ids = await _seed(self._server, "store_chats", email=email, histories=histories)
        return [Chat(chat_id) for chat_id in ids]

    async def summarise(self, chat: Chat, *, keep: int) -> None:
        await _seed(self._server, "store_summary", conversation_id=chat.id, keep=keep)

    async def send(self, chat: Chat, text: str) -> AsyncIterator[str]:
        run = await self._post_message(chat, {"text": text, "model": MODEL})
        self.acknowledged = time.monotonic()
        chat.last_message, held, asked_at = None, 0, 0.0
        while True:
            event = await self._next_event()
            if event["type"] == "delta":
                if str(event["entry"]) == chat.last_message and event["offset"] <= held:
                    piece = event["text"][held - event["offset"] :]
                    held += len(piece)
                    yield piece
                elif time.monotonic() - asked_at > GAP_PATIENCE:
                    asked_at = time.monotonic()
                    await self._follow(chat.id, self._seq)
                continue
            for entry in (entry for entry in event["entries"] if entry["run"] == run):
                if entry["status"] in ("failed", "stopped"):
                    raise RuntimeError((entry["error"] or {}).get("message", entry["status"]))
                if entry["kind"] == "outcome":
                    return
                if entry["kind"] == "reply":
                    chat.last_message, piece = str(entry["number"]), entry["text"][held:]
                    held += len(piece)
                    yield piece

    async def stored_reply(self, chat: Chat) -> str:
        if chat.last_message is None:
            raise LookupError("no reply began")
        path = f"{API}conversations/{chat.id}/entries/?before={int(chat.last_message) + 1}"
        return str((await self.call("GET", path))["results"][-1]["text"])

    async def open(self, chat: Chat) -> int:
        await self._follow(chat.id)
        while not (event := await self._next_event()).get("reset"):
            pass
        return sum(entry["kind"] in ("message", "reply") for entry in event["entries"])

    async def list_chats(self) -> list[str]:
        page = await self.call("GET", f"{API}sidebar/?workspace={self.workspace}&order=activity")
        rows = page["on_top"] + page["results"]
        return list({row["id"]: row["title"] for row in rows}.values())

    async def search(self, query: str) -> list[str]:
        parameters = {"workspace": self.workspace, "q": query}
        found = await self.call("GET", f"{API}conversations/", params=parameters)
        return [row["title"] for row in found["results"]]

    async def multiply(self, *, times: int, other: int) -> str:
        """Copy our chats, giving the oldest copy to another. Return the id of an old run."""
        emails = {"email": self._account["email"], "other": account(other)["email"]}
        return str(await _seed(self._server, "multiply", times=times, **emails))

    async def move_to(self, name: str) -> None:
        """Become a site admin, and work in a new workspace."""
        email = self._account["email"]
        self.workspace = await _seed(self._server, "add_workspace", email=email, name=name)
        await self._socket.close()  # It hears only of the workspaces that we were in.
        await self._connect()

    async def post(self, path: str, /, **body: object) -> Any:
        headers = {"X-CSRFToken": self._csrf_token, "Idempotency-Key": uuid4().hex}
        return await self.call("POST", f"{API}{path}", json=body, headers=headers)

    async def admin_page(self, path: str) -> None:
        async with self.http.get(f"/admin/{path}", raise_for_status=True) as page:
            if "login" in page.url.path:
                raise RuntimeError(f"{path} asked us to sign in")
            await page.read()

    async def close(self) -> None:
        if self._reader:
            self._reader.cancel()
            await self._socket.close()
        await super().close()

    async def _post_message(self, chat: Chat, message: dict[str, str]) -> str:
        """Send from the chat's own page, and return the id of the run that it starts."""
        if chat.id != self._followed:
            await self._follow(chat.id)
        if chat.id:
            if run := (await self.post(f"conversations/{chat.id}/messages/", **message))["run"]:
                return str(run)
            raise RuntimeError("the last turn has not ended")
        state = await self.post("conversations/", workspace=self.workspace, message=message)
        chat.id = state["id"]
        await self._follow(chat.id, state["seq"])
        return str(state["run"]["id"])

    async def _follow(self, conversation: str | None, since: int | None = None) -> None:
        if conversation != self._followed:
            self._events = asyncio.Queue()
        self._followed, self._seq = conversation, since
        command = {"type": "follow", "conversation": conversation, "since": since}
        await self._socket.send_json(command)

    async def _next_event(self) -> dict[str, Any]:
        event = await self._events.get()
        if event["type"] == "change":
            self._seq = event["seq"]
        elif event["type"] != "delta":
            raise RuntimeError(f"the conversation's events ended: {event}")
        return event

    async def _read(self) -> None:
        try:
            async for frame in self._socket:
                if frame.type != aiohttp.WSMsgType.TEXT:
                    break
                event = frame.json()
                about = event["id"] if event["type"] == "change" else event.get("conversation")
                if event["type"] == "ping":
                    await self._socket.send_json({"type": "pong", "sent": event["sent"]})
                elif about and about == self._followed:
                    self._events.put_nowait(event)
        finally:  # The web app would reconnect, but here a lost socket is a failure.
            self._events.put_nowait({"type": "closed", "code": self._socket.close_code})


async def _seed(server: Server, action: str, **arguments: object) -> Any:
    """Call a function of `benchmarks.seed` in the server's own environment."""
    argv = [sys.executable, "-m", "benchmarks.seed", action]
    script = await asyncio.create_subprocess_exec(
        *argv, cwd=ROOT, env=server.env, stdin=PIPE, stdout=PIPE
    )
    try:
        output, _ = await script.communicate(json.dumps(arguments).encode())
    finally:
        if script.returncode is None:
            script.kill()
            await script.wait()
    if script.returncode:
        raise RuntimeError(f"{action} failed; its cause is printed above")
    return json.loads(output)
