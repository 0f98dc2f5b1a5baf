"""Which host names are previews, and under which domain a visitor's browser can reach them."""

import re

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from core.errors import RefusalError

LOCAL = "localhost"  # Browsers send every name under it to their own machine.
NAME = re.compile("[0-9a-f]{32}")
NO_DOMAIN = (
    "Preview needs a domain of its own when CubePlex is reached as {host}. Whoever runs the server "
    "can point a wildcard DNS name at it and set CUBEPLEX_PREVIEW_DOMAIN. Or open CubePlex as "
    "localhost, on the server or through an SSH tunnel."
)
TOO_CLOSE = (
    "Without HTTPS, an app previewed under {domain} could replace the cookies of {host}. Whoever "
    "runs the server can set CUBEPLEX_URL to an https address, or CUBEPLEX_PREVIEW_DOMAIN to an "
    "unrelated domain."
)


def name_in(host: str) -> str | None:
    """Return the preview's name in a Host header, or None if the request is for CubePlex."""
    name, _, domain = split_domain_port(host)[0].partition(".")
    ours = domain and domain in (LOCAL, settings.PREVIEW_DOMAIN)
    return name if ours and NAME.fullmatch(name) else None


def address_form(request: HttpRequest) -> str:
    """Return a preview's address with `{name}` left open, or refuse if none would work."""
    host, port = split_domain_port(request.get_host())
    return f"{request.scheme}://{{name}}.{_domain(host)}{port and ':'}{port}/"


def _domain(host: str) -> str:
    domain: str = settings.PREVIEW_DOMAIN
    if host in (LOCAL, "127.0.0.1", "[::1]") or host.endswith(f".{LOCAL}"):
        return LOCAL
    if not domain:
        raise RefusalError("no_preview_domain", NO_DOMAIN.format(host=host), status=409)
    related = host.split(".")[-2:] == domain.split(".")[-2:]
    if related and not settings.SESSION_COOKIE_NAME.startswith("__Host-"):
        message = TOO_CLOSE.format(host=host, domain=domain)
        raise RefusalError("no_preview_domain", message, status=409)
    return domain
