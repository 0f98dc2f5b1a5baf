"""Calls the REST API, and rides out a server that is away for a while."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from uuid import uuid4

import httpx2

from automations.narration import Json
from core.errors import RefusalError

PATIENCE = 60  # Seconds without an answer, once the server has been reached.
TIMEOUT = httpx2.Timeout(45, connect=10)  # A stream is never silent for more than 15 seconds.
PASSING = (429, 502, 503, 504)
NO_TOKEN = (
    "Give an API token in CUBEPLEX_TOKEN or with --token. "
    "You can make one under Settings, API tokens."
)


class Client:
    def __init__(self, url: str, token: str, warn: Callable[[str], None]) -> None:
        if not (token := token.strip()) or not (token.isascii() and token.isprintable()):
            raise RefusalError("usage", NO_TOKEN)
        self.url = url.rstrip("/").removesuffix("/api/v1")
        try:
            base = httpx2.URL(f"{self.url}/api/v1/")
        except httpx2.InvalidURL:
            base = httpx2.URL()
        if base.scheme not in ("http", "https") or not base.host:
            sentence = f"“{url}” is not an address. Give one like https://cubeplex.example.com."
            raise RefusalError("usage", sentence)
        headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx2.Client(base_url=base, headers=headers, timeout=TIMEOUT)
        self._warn = warn
        self.patience = PATIENCE
        self._reached = False
        self._failing_since: float | None = None

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, params=query or None)

    def post(self, path: str, **body: Any) -> Any:
        return self.call("POST", path, json=body)

    def call(self, method: str, path: str, **request: Any) -> Any:
        headers = {"Idempotency-Key": str(uuid4())}  # So a repeat makes nothing twice.
        while True:
            try:
                response = self._http.request(method, path, headers=headers, **request)
            except httpx2.RequestError as error:
                self._wait(str(error))
                continue
            if self._accepted(response):
                return self._decoded(response) if response.content else None

    def events(self, conversation: str, seq: int) -> Iterator[Json]:
        """Yield what follows `seq`, for ever. A stream that ends is taken up where it was."""
        path = f"conversations/{conversation}/events/"
        while True:
            cause, headers = "the stream ended", {"Last-Event-ID": str(seq)}
            try:
                with self._http.sse(path, headers=headers, max_event_size=None) as source:
                    if not self._accepted(source.response):
                        continue
                    for sent in source:
                        if sent.event in ("change", "delta"):
                            event = json.loads(sent.data)
                            seq = event.get("seq", seq)
                            yield event
            except httpx2.RequestError as error:
                cause = str(error)
            self._wait(cause)

    def _accepted(self, response: httpx2.Response) -> bool:
        """Return False, after a wait, if the call should be made again."""
        status = response.status_code
        if response.is_success:
            self._reached, self._failing_since = True, None
            return True
        response.read()
        refusal = _refusal_in(response)
        if status in PASSING:
            self._reached = True
            after = response.headers.get("Retry-After", "")
            cause = refusal.message.removesuffix(".") if refusal else f"status {status}"
            self._wait(cause, int(after) if after.isdecimal() else 0)
            return False
        raise refusal or self._stranger(response)

    def _decoded(self, response: httpx2.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise self._stranger(response) from None

    def _stranger(self, response: httpx2.Response) -> RefusalError:
        sentence = f"{self.url} does not answer as CubePlex does (status {response.status_code})."
        return RefusalError("unreachable", f"{sentence} Check --url or CUBEPLEX_URL.")

    def _wait(self, cause: str, at_least: float = 0) -> None:
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        waited = now - self._failing_since
        if not self._reached or waited + at_least > self.patience:
            advice = (
                "Try again later."
                if self._reached
                else "Give its address in CUBEPLEX_URL or with --url."
            )
            raise RefusalError("unreachable", f"No answer from {self.url} ({cause}). {advice}")
        pause = max(at_least, min(waited + 0.1, 3))
        if waited < 1 <= waited + pause:
            self._warn(f"Waiting for {self.url} ({cause})…")
        time.sleep(pause)


def _refusal_in(response: httpx2.Response) -> RefusalError | None:
    with suppress(ValueError):
        match response.json():
            case {"code": str(code), "message": str(message)}:
                return RefusalError(code, message, status=response.status_code)
    return None
