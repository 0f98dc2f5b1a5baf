"""Checks the address and the key that an admin typed, and forgives the usual slips."""

from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from core.errors import RefusalError
from providers.models import Provider
from providers.presets import BY_ID

# People paste the address of a call where the address of the API is meant.
CALLS = ("/chat/completions", "/responses", "/messages", "/models")


def clean_address(kind: str, typed: str) -> str:
    """Return the address to store. It is never empty, or an SDK would take one from elsewhere."""
    address = typed.strip().rstrip("/")
    if not address and kind != Provider.Kind.COMPATIBLE:
        return BY_ID[kind].base_url
    try:
        parts = urlsplit(address)
        # The validator wants a dotted host, which a container's name is not.
        URLValidator(["http", "https"])(
            f"{parts.scheme}://localhost:{parts.port or 80}{parts.path}"
        )
        usable = bool(parts.hostname) and address.isprintable() and " " not in address
    except (ValueError, ValidationError):
        usable = False
    if not usable:
        message = "Give the server's full address, such as http://localhost:11434/v1."
        raise RefusalError("invalid_address", message)
    if "@" in parts.netloc or parts.query or parts.fragment:
        message = "An address cannot hold a password, a “?” or a “#”. A key has its own field."
        raise RefusalError("invalid_address", message)
    for call in CALLS:
        if parts.path.endswith(call):
            address = address.removesuffix(call)
    # Anthropic's SDK adds /v1 by itself.
    return address.removesuffix("/v1") if kind == Provider.Kind.ANTHROPIC else address


def clean_key(typed: str) -> str:
    key = typed.strip()
    # An HTTP client would quote such a key in its error, and so in a log.
    if not (key.isascii() and key.isprintable()):
        message = "That key has a character that no key has. Copy it again."
        raise RefusalError("invalid_key", message)
    return key


def same_server(one: str, other: str) -> bool:
    return urlsplit(one)[:2] == urlsplit(other)[:2]
