"""Finds web addresses in text, and says when two are the same."""

import re
from contextlib import suppress

from yarl import URL

from conversations.details import MAX_ADDRESS

# Brackets count only in pairs, so that an address ends where a Markdown link does.
_REST = r"(?:[^\s<>\"`()\[\]\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f]|\([^\s()]*\)|\[[^\s\[\]]*\])"
_BARE = r"(?<![\w.@/-])[a-z0-9-]+(?:\.[a-z0-9-]+)+"
ADDRESS = re.compile(rf"https?://{_REST}+|{_BARE}(?:/{_REST}*)?", re.IGNORECASE | re.ASCII)


def cleaned(typed: str) -> str:
    """Return an address that can be requested and linked to, or nothing if it is not one."""
    typed = typed.strip()
    with suppress(ValueError):
        url = URL(typed if "://" in typed else f"https://{typed}")
        usable = url.scheme in ("http", "https") and url.host and "@" not in url.raw_authority
        if usable and len(address := str(url)) <= MAX_ADDRESS and re.fullmatch("[!-~]+", address):
            return address
    return ""


def identity(address: str) -> str:
    """Leave out of a cleaned address what models and people vary: scheme, fragment, last slash."""
    return address.partition("://")[2].partition("#")[0].removesuffix("/")


def identities_in(text: str) -> list[str]:
    """Return them in order. Punctuation at the end may or may not be part of an address."""
    forms = (form for found in ADDRESS.findall(text) for form in (found, found.rstrip(".,;:!?'*_")))
    return [identity(address) for form in dict.fromkeys(forms) if (address := cleaned(form))]
