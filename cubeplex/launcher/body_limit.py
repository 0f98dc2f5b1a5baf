"""Refuses an oversized request as it arrives. Daphne would spool all of it before asking Django."""

import asyncio
from collections.abc import Callable

from daphne.http_protocol import WebRequest
from django.conf import settings

from agents.skills import archives
from artifacts import uploads
from automations.openai import errors as openai
from core.api import MAX_BODY_BYTES, TOO_LARGE, error_body
from core.errors import RefusalError
from core.formats import to_json
from workspaces.scopes import OPENAI_ROOT

# Many clients read nothing until they have sent everything, and would see only a reset if we
# closed at once. So the rest of a refused body is thrown away, for at most this long.
LINGER_SECONDS = 10
UPLOADS = b"/api/v1/files/"
SKILL_UPLOADS = b"/skills/upload/"
FORM_BYTES = 64 * 1024  # What multipart adds to a file.


class LimitedRequest(WebRequest):  # type: ignore[misc]
    _received = 0
    _refused = False
    _limit, _refusal = MAX_BODY_BYTES, TOO_LARGE
    _shape: Callable[[RefusalError], object] = staticmethod(error_body)

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        self._parsePOSTFormSubmission = False  # Django parses forms; Twisted need not as well.
        path = self.channel._path.partition(b"?")[0]  # Ours is set only after the body.
        if path == UPLOADS:
            self._limit = settings.MAX_ATTACHMENT_BYTES + FORM_BYTES
            self._refusal = uploads.TOO_LARGE
        elif path.endswith(SKILL_UPLOADS):
            self._limit, self._refusal = archives.MAX_UPLOAD_BYTES + FORM_BYTES, archives.TOO_LARGE
        elif path.startswith(OPENAI_ROOT.encode()):
            self._limit, self._refusal = openai.MAX_BODY_BYTES, openai.TOO_LARGE
            self._shape = openai.error_body
        self._check(length or 0)
        super().gotLength(0 if self._refused else length)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._received += len(data)  # A chunked body declares no length.
        self._check(self._received)
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:  # noqa: N802
        if self._refused:
            self.transport.loseConnection()
        else:
            super().requestReceived(command, path, version)

    def _check(self, size: int) -> None:
        if self._refused or size <= self._limit:
            return
        self._refused = True
        self.requestHeaders.removeHeader(b"Expect")  # Or Twisted would invite the body.
        body = to_json(self._shape(self._refusal))
        self.transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\n"
            b"Connection: close\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
        )
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.loseConnection)
