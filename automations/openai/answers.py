"""Writes the HTTP answer to a request: one JSON object, or a stream of chunks."""

from typing import Any

from automations.openai.errors import error_body, refusal_for
from automations.openai.models import Completion
from automations.openai.requests import ChatRequest
from conversations.live.http import STREAM_HEADERS
from core.formats import to_json
from core.handover import Send
from providers.exchange import Tokens

Headers = list[tuple[bytes, bytes]]


class Answer:
    """A stream opens with its first text or keep-alive, so an early failure has its own status."""

    def __init__(self, send: Send) -> None:
        self.opened = False
        self._send = send
        self._headers: Headers = []
        self._facts: dict[str, Any] = {}
        self._streamed = self._counted = False

    def belongs_to(self, completion: Completion, request: ChatRequest) -> None:
        self._streamed, self._counted = request.stream, request.include_usage
        self._facts = {
            "id": str(completion),
            "created": int(completion.created_at.timestamp()),
            "model": completion.run.model,
        }
        self._headers = [
            (b"x-request-id", str(completion.run_id).encode()),
            (b"x-conversation-id", str(completion.conversation_id).encode()),
            (b"x-should-retry", b"false"),  # Whatever follows, the agent may have acted.
        ]

    async def json(self, body: dict[str, Any], status: int = 200) -> None:
        headers = [(b"content-type", b"application/json"), (b"cache-control", b"no-store")]
        await self._open(status, headers)
        await self._send({"type": "http.response.body", "body": to_json(body)})

    async def say(self, text: str) -> None:
        await self._open_stream()
        await self._choice({"content": text})

    async def keep_alive(self) -> None:
        await self._open_stream()
        await self._write(b": still here\n\n")

    async def finish(self, text: str, reason: str, tokens: Tokens) -> None:
        usage = {
            "prompt_tokens": tokens["input"],
            "completion_tokens": tokens["output"],
            "total_tokens": tokens["input"] + tokens["output"],
            "prompt_tokens_details": {"cached_tokens": tokens["cached"]},
        }
        if not self._streamed:
            message = {"role": "assistant", "content": text, "refusal": None}
            choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": reason}
            whole = {"object": "chat.completion", "choices": [choice], "usage": usage}
            return await self.json(self._facts | whole)
        await self._open_stream()
        await self._choice({}, reason)
        if self._counted:
            await self._chunk([], usage)
        await self._write(b"data: [DONE]\n\n", last=True)

    async def fail(self, error: Exception) -> None:
        refusal = refusal_for(error)
        if self.opened:
            return await self._write(b"data: %b\n\n" % to_json(error_body(refusal)), last=True)
        if refusal.retry_after:
            self._headers.append((b"retry-after", b"%d" % refusal.retry_after))
        if refusal.status == 401:
            self._headers.append((b"www-authenticate", b"Bearer"))
        await self.json(error_body(refusal), refusal.status)

    async def _open(self, status: int, headers: Headers) -> None:
        self.opened = True
        start = {"type": "http.response.start", "status": status}
        await self._send(start | {"headers": headers + self._headers})

    async def _open_stream(self) -> None:
        if not self.opened:
            await self._open(200, STREAM_HEADERS)
            await self._choice({"role": "assistant", "content": ""})

    async def _choice(self, delta: dict[str, str], reason: str | None = None) -> None:
        await self._chunk([{"index": 0, "delta": delta, "logprobs": None, "finish_reason": reason}])

    async def _chunk(self, choices: list[Any], usage: dict[str, Any] | None = None) -> None:
        chunk = self._facts | {"object": "chat.completion.chunk", "choices": choices}
        if self._counted:
            chunk["usage"] = usage
        await self._write(b"data: %b\n\n" % to_json(chunk))

    async def _write(self, body: bytes, *, last: bool = False) -> None:
        await self._send({"type": "http.response.body", "body": body, "more_body": not last})
