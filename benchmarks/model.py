"""A streaming OpenAI-compatible mock model whose tokens carry their send time.

The last user message steers the reply (see `prompt`). Times are CLOCK_MONOTONIC, which all
processes on one Linux host share, so the mock and the benchmark must run on the same host.
`GET /requests/{id}` tells when a request arrived, what it held and what was sent back.
"""

import argparse
import asyncio
import json
import re
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from aiohttp import web

MODEL = "bench-model"
TOKEN = re.compile(r"t(\d+) ")  # The digits are the send time in microseconds.
DIRECTIVE = re.compile(r"bench id=(\w+) tokens=(\d+) rate=(\d+)")


def prompt(request_id: str, tokens: int, rate: int) -> str:
    """Return the message that asks for `tokens` tokens at `rate` a second (0: no pause)."""
    return f"bench id={request_id} tokens={tokens} rate={rate}"


@dataclass
class Record:
    arrived: float
    messages: int
    request_bytes: int
    prefix: int  # A hash of the instructions and tools, which a provider would cache.
    tokens: list[str] = field(default_factory=list)

    def next_token(self) -> str:
        self.tokens.append(f"t{time.monotonic_ns() // 1000} ")
        return self.tokens[-1]


RECORDS = web.AppKey("records", dict[str, Record])


def envelope(kind: str, choice: dict[str, Any]) -> dict[str, Any]:
    head = {"id": "chatcmpl-bench", "object": kind, "created": 0, "model": MODEL}
    return head | {"choices": [{"index": 0} | choice]}


def event(delta: dict[str, str], finish: str | None = None, **extra: Any) -> bytes:
    chunk = envelope("chat.completion.chunk", {"delta": delta, "finish_reason": finish})
    return f"data: {json.dumps(chunk | extra)}\n\n".encode()


async def completions(request: web.Request) -> web.StreamResponse:
    arrived = time.monotonic()
    raw = await request.read()
    body = json.loads(raw)
    asked = [m["content"] for m in body["messages"] if m["role"] == "user"]
    found = DIRECTIVE.search(str(asked[:-3:-1]))  # Recalled memories may follow the message.
    count, rate = (int(found[2]), int(found[3])) if found else (5, 0)
    prefix = hash(json.dumps([body["messages"][0], body.get("tools")]))
    record = Record(arrived, len(body["messages"]), len(raw), prefix)
    usage = {"prompt_tokens": len(raw) // 4, "completion_tokens": count}
    usage["total_tokens"] = sum(usage.values())

    if not body.get("stream"):  # A side call, such as a title: answered, never recorded.
        choice = {"message": {"role": "assistant", "content": "ok"}, "finish_reason": "stop"}
        return web.json_response(envelope("chat.completion", choice) | {"usage": usage})

    if found:
        request.app[RECORDS][found[1]] = record
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    try:
        await response.prepare(request)
        await response.write(event({"role": "assistant", "content": ""}))
        start = time.monotonic()
        for index in range(count):
            if rate and index:
                await asyncio.sleep(start + index / rate - time.monotonic())
            await response.write(event({"content": record.next_token()}))
        await response.write(event({}, "stop", usage=usage) + b"data: [DONE]\n\n")
    except ConnectionError:
        pass  # The server under test hung up; the record shows how far the reply got.
    return response


async def models(_: web.Request) -> web.Response:
    entry = {"id": MODEL, "object": "model", "created": 0, "owned_by": "bench"}
    return web.json_response({"object": "list", "data": [entry]})


async def recorded(request: web.Request) -> web.Response:
    record = request.app[RECORDS].get(request.match_info["id"])
    if record is None:
        raise web.HTTPNotFound
    return web.json_response(asdict(record))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    app = web.Application(client_max_size=64 << 20)
    app[RECORDS] = {}
    app.router.add_post("/v1/chat/completions", completions)
    app.router.add_get("/v1/models", models)
    app.router.add_get("/requests/{id}", recorded)
    port = parser.parse_args().port
    web.run_app(app, host="127.0.0.1", port=port, access_log=None, backlog=1024)


if __name__ == "__main__":
    main()
