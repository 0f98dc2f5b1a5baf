#!/usr/bin/env python
"""Finds what would break in a presented site. Usage: check_site.py FOLDER"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lxml import html

IN_CSS = re.compile(r"""(?:url\(|@import\s+(?=["']))\s*["']?([^"')]+)""")
BLOCKED = re.compile(r"\b(localStorage|sessionStorage|document\.cookie|alert\(|confirm\()")
UNLABELLED = (
    "//*[self::input or self::select or self::textarea][not(ancestor::label or @aria-label"
    " or @aria-labelledby or @id = //label/@for or @type = 'hidden' or @type = 'button')]"
)


def in_address(address: str, file: Path, *, loaded: bool) -> Iterator[str]:
    parts = urlsplit(address)
    target = (file.parent / unquote(parts.path)).resolve()
    if parts.scheme or parts.netloc:
        if loaded and parts.netloc:
            yield f"{address} is on another host, and will not load"
    elif not target.is_relative_to(SITE):
        yield f"{address} must be a relative path inside the folder"
    elif not target.exists():
        yield f"{address} does not exist"


def in_style(text: str, file: Path) -> Iterator[str]:
    for address in IN_CSS.findall(text):
        yield from in_address(address, file, loaded=True)


def in_script(text: str, _file: Path) -> Iterator[str]:
    command = ["node", "--check", "--input-type=module"]
    check = subprocess.run(command, input=text, capture_output=True, text=True)
    if check.returncode:
        yield "\n".join(check.stderr.splitlines()[:5])[-400:]
    for name in sorted(set(BLOCKED.findall(text))):
        yield f"{name.rstrip('(')} is blocked in a presented site"


def in_page(text: str, file: Path) -> Iterator[str]:
    page = html.document_fromstring(text.encode() or b"<p>", html.HTMLParser(encoding="utf-8"))
    for element, _, address, _ in page.iterlinks():
        yield from in_address(address, file, loaded=element.tag != "a")
        if address[:1] == "#" and address[1:] and not page.xpath("//*[@id=$id]", id=address[1:]):
            yield f"nothing has the id of {address}"
    for needed in ("title", "h1", "meta[@name='viewport']"):
        if not page.xpath(f"//{needed}"):
            yield f"it has no {needed}"
    yield from (f"line {each.sourceline}: no alt" for each in page.xpath("//img[not(@alt)]"))
    yield from (f"line {each.sourceline}: no label" for each in page.xpath(UNLABELLED))
    for script in page.xpath("//script[not(@type) or @type='module']/text()"):
        yield from in_script(script, file)


if len(sys.argv) != 2:
    sys.exit(__doc__)
SITE = Path(sys.argv[1]).resolve()
CHECKS = {".html": in_page, ".css": in_style, ".js": in_script}
faults = [] if (SITE / "index.html").exists() else ["There is no index.html."]
for path in sorted(SITE.rglob("*")):
    if path.suffix in CHECKS and path.is_file() and "node_modules" not in path.parts:
        found = CHECKS[path.suffix](path.read_text(errors="replace"), path)
        faults += [f"{path.relative_to(SITE)}: {fault}" for fault in found]
print("\n".join(faults) or "Nothing to fix.")
sys.exit(bool(faults))
