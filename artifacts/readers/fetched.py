"""What was fetched from the web, after a line of JSON about it. HTML becomes Markdown."""

from contextlib import suppress

import orjson

from artifacts.readers import text
from artifacts.readers.reading import Reading


def read(data: bytes, suffix: str) -> Reading:
    """Its `facts` are the page's title."""
    line, _, body = data.partition(b"\n")
    about = orjson.loads(line)
    declared = None
    with suppress(LookupError, ValueError):  # No charset, an unknown one, or a wrong one.
        declared = body.decode(about["charset"])
    if about["html"] and (page := _html(declared or body, about["url"])):
        return page
    parts = [declared] if declared else text.read(body, suffix).parts
    return Reading("text", "text/plain", "", parts)


def _html(markup: str | bytes, url: str) -> Reading | None:
    """Return None for bare text or a fragment, which some servers call HTML."""
    import trafilatura  # Plain text need not wait for it.

    if (tree := trafilatura.load_html(markup)) is None:
        return None
    title = tree.findtext(".//title") or ""
    tree.make_links_absolute(url, handle_failures="discard")
    main = trafilatura.extract(
        tree, url=url, output_format="markdown", include_links=True, favor_recall=True
    )
    return Reading("text", "text/html", title[:1000], [main or trafilatura.html2txt(tree)])
