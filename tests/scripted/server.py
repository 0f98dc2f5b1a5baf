"""Serves the three protocols, keeps what it was sent, and plays each step."""

import asyncio
import json
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType

from aiohttp import web

from tests.scripted import chat, files, messages, responses
from tests.scripted.rules import Frame, RefusalError, characters
from tests.scripted.steps import Json, Reply, Step, as_step, next_step

KEY = "sk-scripted-model-key"
WINDOW = 200_000
MODELS = ("scripted", "gpt-5.4", "claude-sonnet-4-6")

_PROTOCOLS = {"chat/completions": chat, "messages": messages, "responses": responses}
_PROMPT_KEYS = ("system", "instructions", "tools", "messages", "input")
_HALFWAY_FAILURES = ("cut", "drop", "stall", "error_in_stream")


@dataclass
class Received:
    """A request for an answer, and what became of it."""

    path: str
    headers: dict[str, str]
    body: Json
    status: int = 200
    refusal: str | None = None  # The rule that it broke.
    client_closed: bool = False  # The client hung up before the end.
    arrived: float = field(default_factory=time.monotonic)
    answered: float = 0  # When it began to answer.

    @property
    def streamed(self) -> bool:
        return bool(self.body.get("stream"))

    @property
    def is_side_call(self) -> bool:
        return not self.body.get("tools")


class Scripted:
    """The server. Every public attribute may be set by a test."""

    url: str  # Ends in /v1, and suits every kind of provider.

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.key = KEY  # Empty for a server that asks for none.
        self.window = WINDOW  # In tokens, which are 4 characters each.
        self.models = list(MODELS)
        self.side_text = "Scripted title"  # The answer to a request without tools.
        # Decides any reply, side calls included. None leaves it to the script.
        self.respond: Callable[[Json], Step | str | None] = lambda body: None
        self.requests: list[Received] = []
        self.held: set[str] = set()  # The gates that a stream has reached.
        self._gates: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._failures: Counter[str] = Counter()

    @property
    def turn_requests(self) -> list[Received]:
        """The requests that offered tools: those of the agent, without titles and summaries."""
        return [request for request in self.requests if not request.is_side_call]

    def open_gate(self, name: str) -> None:
        """Let streams past this gate, now and from now on."""
        gates = self._gates
        self._loop.call_soon_threadsafe(lambda: gates[name].set())

    def app(self) -> web.Application:
        app = web.Application(client_max_size=64 << 20)
        app.router.add_get("/v1/models", self._list_models)
        for path, protocol in _PROTOCOLS.items():
            app.router.add_post(f"/v1/{path}", partial(self._handle, protocol))
        return app

    @contextmanager
    def running(self) -> Iterator["Scripted"]:
        """Serve on a free loopback port, from a thread."""
        self._loop = loop = asyncio.new_event_loop()
        runner = web.AppRunner(
            self.app(), handler_cancellation=True, access_log=None, shutdown_timeout=0.1
        )
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start())
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    def _check_key(self, request: web.Request) -> None:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        given = request.headers.get("x-api-key", bearer)
        if self.key and given != self.key:
            raise RefusalError(f"Incorrect API key provided: {given}", 401)

    async def _list_models(self, request: web.Request) -> web.Response:
        try:
            self._check_key(request)
        except RefusalError as refusal:
            protocol = messages if "anthropic-version" in request.headers else chat
            return web.json_response(protocol.error(refusal), status=refusal.status)
        models = [{"id": name, "object": "model", "display_name": name} for name in self.models]
        return web.json_response({"object": "list", "data": models, "has_more": False})

    async def _handle(self, protocol: ModuleType, request: web.Request) -> web.StreamResponse:
        headers = {name.lower(): value for name, value in request.headers.items()}
        received = Received(request.path, headers, await request.json())
        self.requests.append(received)
        step: Step = {}
        try:
            self._check_key(request)
            used = self._accept(protocol, received.body)
            step = self._step(protocol, received)
            self._fail_outright(protocol, received.body, step)
            reply = Reply(step, received.body["model"], used)
            received.answered = time.monotonic()
            if received.streamed:
                return await self._stream(protocol, request, received.body, reply)
            await self._hold(step)
            return web.json_response(protocol.whole(received.body, reply))
        except RefusalError as refusal:
            received.status = refusal.status
            received.refusal = refusal.message if refusal.invalid else None
            wait = {"retry-after": str(step["retry_after"])} if "retry_after" in step else {}
            return web.json_response(protocol.error(refusal), status=refusal.status, headers=wait)
        except (asyncio.CancelledError, ConnectionError):
            received.client_closed = True
            raise asyncio.CancelledError from None

    def _accept(self, protocol: ModuleType, body: Json) -> int:
        """Refuse `body` as a provider would, or return its size in tokens."""
        try:
            json.dumps(body, ensure_ascii=False).encode()  # Fails on a lone surrogate.
            protocol.check(body)
            body, looked_at = files.checked(body)
        except (LookupError, TypeError, ValueError) as error:
            raise RefusalError(f"Malformed request: {error!r}", invalid=True) from error
        used = characters([body.get(key) for key in _PROMPT_KEYS]) // 4 + looked_at
        return protocol.fit(body, used, self.window)

    def _step(self, protocol: ModuleType, received: Received) -> Step:
        turns = protocol.turns(received.body)
        if (decided := self.respond(received.body)) is not None:
            name, step = repr([turns, decided]), as_step(decided)
        elif received.is_side_call:
            return {"text": self.side_text}
        else:
            name, step = next_step(turns)
        step = step.copy()
        if "fail" in step:
            self._failures[name] += 1
            if self._failures[name] > step.get("times", 1):
                del step["fail"]
        return step

    def _fail_outright(self, protocol: ModuleType, body: Json, step: Step) -> None:
        match step.get("fail"):
            case "quota":
                raise protocol.quota()
            case "overflow":
                raise protocol.overflow(body, self.window + 1, self.window)
            case 429 | "429":
                raise RefusalError("Rate limit reached.", 429)
            case 500 | 529 | "500" | "529" as status:
                raise RefusalError("The server is overloaded.", int(status))

    async def _hold(self, step: Step) -> None:
        if "gate" in step:
            self.held.add(step["gate"])
            await self._gates[step["gate"]].wait()
        if step.get("fail") in ("hang", "stall"):
            await asyncio.Event().wait()  # Cancelled when the client hangs up.

    async def _stream(
        self, protocol: ModuleType, request: web.Request, body: Json, reply: Reply
    ) -> web.StreamResponse:
        async def send(frames: list[Frame]) -> None:
            for event, is_output in frames:
                if is_output and "delay" in step:
                    await asyncio.sleep(step["delay"])
                name = "" if protocol is chat else f"event: {event['type']}{newline}"
                await response.write(f"{name}data: {json.dumps(event)}{newline * 2}".encode())

        step, newline = reply.step, "\r\n" if reply.has("crlf") else "\n"
        frames = list(protocol.frames(body, reply))
        outputs = [position for position, frame in enumerate(frames) if frame.is_output]
        has_half = outputs and step.get("fail") != "hang"
        half = outputs[(len(outputs) - 1) // 2] + 1 if has_half else 1
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await send(frames[:half])
        await self._hold(step)
        if step.get("fail") not in _HALFWAY_FAILURES:
            await send(frames[half:])
            if protocol is chat:
                await response.write(f"data: [DONE]{newline * 2}".encode())
        elif step["fail"] == "error_in_stream":
            await send([Frame(protocol.stream_error())])
        elif step["fail"] == "drop" and request.transport:
            request.transport.close()
        return response
