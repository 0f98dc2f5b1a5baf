"""What reading a page takes, and what it refuses."""

import asyncio
import gzip

import pytest

from agents.web import pages
from agents.web.addresses import cleaned
from core.errors import RefusalError
from tests.agents.web.outside import Outside
from tests.artifacts.samples import pdf


def redirect(to):
    return {"status": 302, "headers": {"Location": to}}


async def refusal(address, *private_hosts):
    with pytest.raises(RefusalError) as raised:
        await pages.read(address, list(private_hosts))
    return raised.value.message


async def test_text_and_pdfs_are_read_through_redirects(outside):
    outside.files = {
        "moved": redirect("notes.txt"),
        "notes.txt": {"text": "Привет", "charset": "koi8-r", "content_type": "text/html"},
        "paper": {"body": pdf("High water")},
    }
    assert await pages.read(outside.page("moved"), [outside.host]) == ("notes.txt", "Привет", True)
    assert "High water" in (await pages.read(outside.page("paper"), [outside.host])).text


async def test_a_host_inside_is_refused_unless_allowed_even_after_a_redirect(outside):
    with Outside().running() as inner:
        outside.files["inwards"] = redirect(inner.page("tides"))
        assert "not a public address" in await refusal(inner.page("tides"))
        assert f"Blocked {inner.host}" in await refusal(outside.page("inwards"), outside.host)
        assert inner.requests == []


async def test_each_limit_is_named(outside, monkeypatch):
    packed = {"body": gzip.compress(bytes(11 << 20), 1), "headers": {"Content-Encoding": "gzip"}}
    cases = {
        "circle": (redirect("circle"), "more than 5 times"),
        "large": ({"body": bytes(11 << 20)}, "over 10 MB"),
        "packed": (packed, "over 10 MB"),
        "film": ({"body": b"0", "content_type": "video/mp4"}, "video/mp4"),
        "broken": ({"body": b"%PDF-1.7 and no more"}, "damaged"),
        "gone": ({"status": 410}, "status 410"),
    }
    for name, (outside.files[name], cause) in cases.items():
        assert cause in await refusal(outside.page(name), outside.host)
    monkeypatch.setattr(pages, "LIMITS", pages.LIMITS._replace(seconds=0.05))
    assert "within 0.05 seconds" in await refusal(outside.page("stalls"), outside.host)
    for address in ("file:///notes", "https://me:pw@a.test/", "http://", "a.test/" + "x" * 2000):
        assert cleaned(address) == ""


async def test_pages_are_not_fetched_faster_than_they_are_parsed(outside, monkeypatch):
    fetched_so_far = []

    def parse(fetched):
        fetched_so_far.append(len(outside.requests))
        return pages.Page("", "Text", True)

    monkeypatch.setattr(pages, "_parse", parse)
    monkeypatch.setattr(pages, "MOST_AT_ONCE", 1)
    pages._places.cache_clear()
    await asyncio.gather(*(pages.read(outside.page("sun"), [outside.host]) for _ in range(4)))
    pages._places.cache_clear()
    assert fetched_so_far == [1, 2, 3, 4]
