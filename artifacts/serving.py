"""The one way that people's and models' bytes leave the server.

A view authorises, then returns one of the `serve_…` responses. Its body is sent by
`core.handover`, at the reader's pace and after the request's thread has gone back to the pool.
"""

import asyncio
import mimetypes
import re
import unicodedata
from collections.abc import AsyncIterator, Iterable
from pathlib import PurePosixPath
from urllib.parse import quote

from asgiref.sync import async_to_sync
from django.core.files import File
from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from artifacts.names import showable
from core.handover import Body, streamed
from sandboxes.client import Sandbox

CHUNK_BYTES = 256 * 1024
BYTES = {(200, "*/*"): bytes}  # Such a response, for the schema.
TYPES = mimetypes.MimeTypes().types_map[True] | {  # Not the machine's own list, which varies.
    ".webp": "image/webp",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".flac": "audio/flac",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# A page may run its own script, in an origin of its own, and fetch nothing but its `assets`.
POLICY = (
    "sandbox allow-scripts; default-src 'unsafe-inline' 'unsafe-eval' data: blob: {assets}; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
# Browsers will not show a PDF in a CSP sandbox. Their viewers have an origin of their own.
PDF_POLICY = "frame-ancestors 'self'"


class AnyAccept(DefaultContentNegotiation):
    """For a REST view that serves files, which a client may ask for by their own type."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        for_errors = next(iter(renderers))
        return for_errors, for_errors.media_type


def serve_stored(
    request: HttpRequest, key: str, *, name: str, inline: bool = False, assets: str = ""
) -> HttpResponseBase:
    """Serve what Django's storage holds at `key`. `assets` is the URL of a site's own folder."""
    try:
        file = default_storage.open(key)
    except FileNotFoundError:
        raise Http404 from None
    size, part = file.size, _part_asked(request)
    body = Body(_read(file, range(size)[part or slice(None)]), file.close)
    return _sized(request, body, size, part, _headers(name, inline, assets))


def serve_from_sandbox(
    request: HttpRequest, sandbox: Sandbox, path: str, *, name: str = "", inline: bool = False
) -> HttpResponseBase:
    part = _part_asked(request)
    start, stop = (part.start, part.stop) if part else (0, None)
    download = async_to_sync(sandbox.download)(path, start=start, stop=stop)
    headers = _headers(name or PurePosixPath(path).name, inline)
    return _sized(request, Body(download, download.close), download.size, part, headers)


def serve_stream(
    request: HttpRequest, body: Body, *, name: str, inline: bool = False
) -> HttpResponseBase:
    """Serve bytes whose length is not known, such as an archive that is made as it is read."""
    return streamed(request, body, status=200, headers=_headers(name, inline))


def disposition(name: str, *, inline: bool) -> str:
    """Return a Content-Disposition that keeps any name, bar what a file's name cannot hold."""
    name = re.sub(r"[/\\]", "_", showable(name)) or "file"
    plain = re.sub(r'[^ -~]|["%]', "_", unicodedata.normalize("NFC", name))
    kind = "inline" if inline else "attachment"
    return f"{kind}; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"


def _headers(name: str, inline: bool, assets: str = "") -> dict[str, str]:
    kind = TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")
    if kind.endswith(("javascript", "/css")) and not assets:
        kind = "text/plain"  # The app's own policy trusts any script from its origin.
    policy = PDF_POLICY if kind == "application/pdf" else POLICY.format(assets=assets)
    return {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        "Content-Disposition": disposition(name, inline=inline),
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-cache",
        "Referrer-Policy": "no-referrer",
        "X-Accel-Buffering": "no",
    }


def _part_asked(request: HttpRequest) -> slice | None:
    """Return the one range that is asked for, which is how a browser seeks in a video."""
    asked = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("Range", ""))
    if not asked or "If-Range" in request.headers:
        return None
    first, last = asked.groups()
    if first:
        return slice(int(first), int(last) + 1 if last else None)
    return slice(-int(last), None) if last and int(last) else None


def _sized(
    request: HttpRequest, body: Body, size: int, part: slice | None, headers: dict[str, str]
) -> HttpResponseBase:
    headers |= {"Accept-Ranges": "bytes", "Content-Length": str(size)}
    if part is None or size == 0:
        return streamed(request, body, status=200, headers=headers)
    if not (span := range(size)[part]):
        body.close()
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    headers["Content-Length"] = str(len(span))
    headers["Content-Range"] = f"bytes {span[0]}-{span[-1]}/{size}"
    return streamed(request, body, status=206, headers=headers)


async def _read(file: "File[bytes]", span: range) -> AsyncIterator[bytes]:
    await asyncio.to_thread(file.seek, span.start)
    for at in span[::CHUNK_BYTES]:
        yield await asyncio.to_thread(file.read, min(CHUNK_BYTES, span.stop - at))
