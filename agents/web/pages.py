"""Reads a web page. It is parsed in a child process, under the same caps as an attachment."""

import asyncio
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import orjson

from agents.web.fetching import Fetched, Limits, fetch, trouble
from artifacts import readers
from core.errors import RefusalError

LIMITS = Limits(seconds=20, megabytes=10, redirects=5)
ACCEPT = {"Accept": "text/html, application/pdf, text/*;q=0.9, */*;q=0.5"}
HTML = ("text/html", "application/xhtml+xml")
MEDIA = ("image/", "audio/", "video/", "font/")
NO_TEXT = "The page has no text. It may be a scan, or need JavaScript."
CAUSES = {
    "empty_file": NO_TEXT,
    "too_complex": "The page takes too long or too much memory to read.",
    "busy": "Many pages are being read. Try again in a moment.",
}
UNREADABLE = "The page is not HTML, text or a PDF, or it is damaged or encrypted."
MOST_AT_ONCE = 16  # Each is held in memory until it has been parsed.


class Page(NamedTuple):
    title: str
    text: str
    whole: bool


async def read(address: str, private_hosts: list[str]) -> Page:
    async with _places(asyncio.get_running_loop()):
        return await _read(address, private_hosts)


@lru_cache(1)
def _places(_loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(MOST_AT_ONCE)


async def _read(address: str, private_hosts: list[str]) -> Page:
    fetched = await fetch("GET", address, private_hosts, LIMITS, headers=ACCEPT)
    if not 200 <= fetched.status < 300:
        raise trouble(f"The site answered with status {fetched.status}.")
    if fetched.media_type.startswith(MEDIA):
        raise trouble(f"That is {fetched.media_type[:50]}. Only HTML, text and PDFs can be read.")
    try:
        page = await readers.in_turn(lambda: _parse(fetched))
    except RefusalError as refusal:
        raise trouble(CAUSES.get(refusal.code, UNREADABLE)) from None
    if not page.text.strip():
        raise trouble(NO_TEXT)
    return page


def _parse(fetched: Fetched) -> Page:
    body, title = fetched.body, unquote(PurePosixPath(urlsplit(fetched.url).path).name)
    if body.startswith(b"%PDF-"):
        reading = readers.read(body, "page.pdf")
    else:
        is_html = fetched.media_type in HTML or body[:100].lstrip().lower().startswith(b"<!doctype")
        about = orjson.dumps({"url": fetched.url, "charset": fetched.charset, "html": is_html})
        reading = readers.read(b"%b\n%b" % (about, body), "page.fetched")
        title = reading.facts or title
    return Page(title, "".join(reading.parts), reading.whole)
