"""Rewrites headers, so that the app believes it is on localhost and can affect only its origin."""

import re
from collections.abc import Iterable

from django.conf import settings

Headers = list[tuple[str, str]]

ONE_HOP = ("connection", "keep-alive", "proxy-", "te$", "trailer", "transfer-encoding", "upgrade$")
NOT_FOR_THE_APP = re.compile(
    "|".join(
        [
            *ONE_HOP,
            *("host$", "content-length", "expect$", "sec-websocket-"),
            *("forwarded$", "x-forwarded-", "x-real-ip"),
        ]
    )
)
# These would reach past the preview: to a proxy in front of us, or to the whole domain.
NOT_FOR_THE_BROWSER = re.compile(
    "|".join(
        [
            *ONE_HOP,
            *("x-accel-", "x-sendfile", "alt-svc", "clear-site-data", "strict-transport-security"),
            *("x-frame-options", "referrer-policy", "origin-agent-cluster"),
        ]
    )
)
OURS = [
    ("referrer-policy", "same-origin"),  # The name is a secret.
    ("origin-agent-cluster", "?1"),  # No `document.domain`.
    ("x-accel-buffering", "no"),
]
FRAME_ANCESTORS = re.compile(r"(?i)frame-ancestors[^;,]*;?")


def decoded(raw: Iterable[tuple[bytes, bytes]], encoding: str = "latin-1") -> Headers:
    return [
        (name.decode("latin-1").lower(), text.decode(encoding, "replace")) for name, text in raw
    ]


def encoded(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]


def for_app(headers: Headers, port: int) -> Headers:
    own = re.compile(rf"^https?://{re.escape(dict(headers)['host'])}(?=/|$)")
    passed = [("Host", f"localhost:{port}")]
    for name, value in headers:
        if name in ("origin", "referer"):
            value = own.sub(f"http://localhost:{port}", value)
        elif name == "cookie":
            value = _without_session(value)
        if not NOT_FOR_THE_APP.match(name):
            passed.append((name.title(), value))
    return passed


def for_browser(headers: Headers, port: int, *, origin: str) -> Headers:
    own = re.compile(rf"^(https?:)?//(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):{port}(?=[/?#]|$)")
    passed = []
    for name, value in headers:
        if name == "location":
            value = own.sub(origin, value)
        elif name == "set-cookie":
            value = _confined(value, origin)
        elif name == "content-security-policy":
            value = FRAME_ANCESTORS.sub("", value)
        if not NOT_FOR_THE_BROWSER.match(name):
            passed.append((name, value))
    return passed + OURS


def _without_session(cookies: str) -> str:
    """No browser sends ours to a preview, but another client might."""
    ours = f"{settings.SESSION_COOKIE_NAME}="
    return ";".join(each for each in cookies.split(";") if not each.strip().startswith(ours))


def _confined(cookie: str, origin: str) -> str:
    """Keep a cookie to its own host. In another site's frame, only a partitioned one is kept."""
    secure = re.match(r"https:|.*\.localhost(:\d+)?$", origin)
    added = [" SameSite=None", " Secure", " Partitioned"] if secure else []
    dropped = ("domain", "samesite", "secure", "partitioned") if secure else ("domain",)
    pair, *attributes = cookie.split(";")
    kept = [each for each in attributes if not each.strip().lower().startswith(dropped)]
    return ";".join([pair, *kept, *added])
