"""Which Git addresses and tokens can be cloned with."""

import re
from contextlib import suppress

from core import hosts
from core.errors import RefusalError


def repository_host(url: str, token: str) -> hosts.Destination:
    """Return the server that a clone would ask, or refuse with what to correct."""
    if not token.isprintable():
        raise RefusalError("invalid", "The token has a character that no token has. Copy it again.")
    if re.match(r"https?://[^/]*@", url):
        message = "Leave the user and password out of the address, and give a token instead."
        raise RefusalError("invalid", message)
    with suppress(ValueError):
        if re.fullmatch(r"https?://[^\s\0=/]+(/[^\s\0]*)?", url):
            return hosts.destination(url)
    raise RefusalError("invalid", "Use the repository's https:// address. SSH is not supported.")
