"""What CubePlex itself puts on a preview's origin: a script that tells the address, and errors."""

import re
from collections.abc import AsyncIterator

from django.utils.html import format_html

from conversations.previews.headers import OURS, encoded
from core.errors import RefusalError
from core.handover import Send

SCRIPT_PATH = "/.cubeplex/address.js"
SCRIPT = b"""\
if (parent !== window) {
  const tell = () =>
    parent.postMessage({ previewed: location.pathname + location.search + location.hash }, "*");
  for (const name of ["pushState", "replaceState"]) {
    const change = history[name];
    history[name] = function (...given) {
      change.apply(this, given);
      tell();
    };
  }
  for (const name of ["popstate", "hashchange", "pageshow"]) addEventListener(name, tell);
  tell();
}
document.currentScript.remove();
"""
TAG = f'<script src="{SCRIPT_PATH}"></script>'.encode()
# Anything before the doctype would put the page in quirks mode.
PREAMBLE = re.compile(rb"(?is)(\xef\xbb\xbf)?(?>\s+|<!--.*?-->|<\?.*?>)*+(<!doctype[^>]*>)?")
PREAMBLE_BYTES = 4096
ERROR = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Preview</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="margin: 30vh auto 0; max-width: 24rem; padding: 1rem; text-align: center;
font: 0.875rem/1.5 system-ui, sans-serif">{}</main>"""


async def with_script(page: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    start, at = b"", 0
    async for chunk in page:
        start += chunk
        found = PREAMBLE.match(start, endpos=PREAMBLE_BYTES)
        at = found.end() if found else 0
        if b">" in start[at:] or len(start) >= PREAMBLE_BYTES:
            break
    yield start[:at] + TAG + start[at:]
    async for chunk in page:
        yield chunk


async def send_script(send: Send) -> None:
    await _send(send, 200, "text/javascript", SCRIPT, cache="private, max-age=600")


async def send_refusal(send: Send, refusal: RefusalError) -> None:
    page = format_html(ERROR, refusal.message).encode()
    await _send(send, refusal.status, "text/html", page, cache="no-store")


async def _send(send: Send, status: int, kind: str, body: bytes, *, cache: str) -> None:
    headers = encoded([("content-type", kind), ("cache-control", cache), *OURS])
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
