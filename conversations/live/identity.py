"""Says who is behind a long-lived connection, and whether they still are."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.contrib.sessions.models import Session
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse
from django.utils import timezone
from rest_framework.exceptions import NotAuthenticated
from rest_framework.views import APIView

from workspaces.access import person
from workspaces.models import Token, User
from workspaces.tokens import unexpired


@dataclass(frozen=True)
class Identity:
    user: User
    credential: UUID | str  # A token's id or a session's key.
    workspaces: frozenset[UUID]


def identify(scope: Mapping[str, Any]) -> Identity:
    """Authenticate and count the connection as a REST call would be, or raise DRF's refusal."""
    plain = ASGIRequest({**scope, "method": "GET"}, BytesIO())
    for middleware in (SessionMiddleware, AuthenticationMiddleware):
        middleware(lambda _: HttpResponse()).process_request(plain)
    request = (view := APIView()).initialize_request(plain)
    if not request.user.is_authenticated or (request.auth is None and _is_cross_site(plain)):
        raise NotAuthenticated
    view.check_throttles(request)
    user = person(request)
    credential = request.auth.pk if isinstance(request.auth, Token) else plain.session.session_key
    workspaces = frozenset(user.memberships.values_list("workspace", flat=True))
    return Identity(user, credential or "", workspaces)


def outdated(identities: Collection[Identity]) -> set[Identity]:
    """Return those whose credential, password or workspaces are no longer what they were."""
    credentials = {identity.credential for identity in identities}
    tokens = unexpired().filter(pk__in=[c for c in credentials if isinstance(c, UUID)])
    sessions = Session.objects.filter(pk__in=credentials, expire_date__gt=timezone.now())
    valid = {*tokens.values_list("pk", flat=True), *sessions.values_list("pk", flat=True)}
    people = User.objects.filter(pk__in={i.user.pk for i in identities}, is_active=True)
    workspaces = defaultdict[tuple[UUID, str], set[UUID | None]](set)
    for user, password, workspace in people.values_list("pk", "password", "memberships__workspace"):
        workspaces[user, password].add(workspace)
    return {
        identity
        for identity in identities
        if identity.credential not in valid
        or workspaces[identity.user.pk, identity.user.password] != (identity.workspaces or {None})
    }


def _is_cross_site(request: ASGIRequest) -> bool:
    """Browsers send cookies with a socket that any site opens, but they say which site it was."""
    origin = request.headers.get("Origin")
    if origin is None or origin in settings.CSRF_TRUSTED_ORIGINS:
        return False
    return urlsplit(origin).netloc != request.headers.get("Host")
