"""Serves a version's files at signed addresses, since a sandboxed frame sends no cookie."""

from datetime import timedelta
from urllib.parse import quote

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from artifacts.kinds import HOME_PAGE
from artifacts.models import Version, VersionFile
from artifacts.serving import serve_stored
from conversations.visibility import visible_to
from workspaces.models import User

LIFETIME = timedelta(hours=12)
SIGNER = signing.TimestampSigner(salt="artifacts")


def address(file: VersionFile, user: User) -> str:
    return _root(SIGNER.sign(f"{file.version_id}.{user.pk}")) + quote(file.path)


@require_safe
def signed_file(request: HttpRequest, token: str, path: str) -> HttpResponseBase:
    """An address works only while the person whom it was made for may see the conversation."""
    try:
        version_id, user_id = SIGNER.unsign(token, LIFETIME).split(".")
    except signing.BadSignature:
        raise Http404 from None
    user = get_object_or_404(User, pk=user_id, is_active=True)
    versions = Version.objects.filter(pk=version_id, conversation__in=visible_to(user).values("pk"))
    path = path.replace("\0", "") + (HOME_PAGE if path[-1:] in ("", "/") else "")
    file = get_object_or_404(VersionFile, version__in=versions, path=path)
    assets = request.build_absolute_uri(_root(token))
    name = path.rpartition("/")[2]
    response = serve_stored(request, file.key, name=name, inline=True, assets=assets)
    response["Access-Control-Allow-Origin"] = "*"  # Modules, fonts and fetch: a page has no origin.
    return response


def _root(token: str) -> str:
    return f"/artifacts/{token}/"
