"""The page that loads the web app, with everything that its first screen needs on the way."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from conversations.shares.actions import open_share
from conversations.shares.views import UNLISTED
from core.errors import RefusalError

MANIFEST: Path = settings.ROOT / "web" / "dist" / "manifest.json"
APP, TIMELINE = "main", "Timeline"  # Chunks by name: their keys in the manifest vary.
FIRST_CALLS = ["me/", "workspaces/", "models/"]


@dataclass(frozen=True)
class Bundle:
    """The files of one chunk in Vite's manifest: its own first, then those that it imports."""

    scripts: list[str]
    styles: list[str]


@login_required
@ensure_csrf_cookie
@cache_control(private=True, no_cache=True)
def shell(request: HttpRequest, **_: object) -> HttpResponse:
    if not MANIFEST.exists():
        return render(request, "unbuilt.html", status=503)
    built_at = MANIFEST.stat().st_mtime_ns
    app = _bundle(APP, built_at)
    preloads, styles, calls = app.scripts[1:], app.styles, FIRST_CALLS
    if request.path.startswith("/c/"):
        timeline = _bundle(TIMELINE, built_at)
        preloads = preloads + [each for each in timeline.scripts if each not in app.scripts]
        styles = styles + [each for each in timeline.styles if each not in app.styles]
        calls = [*calls, f"conversations/{request.path.split('/')[2]}/"]
    context = {"script": app.scripts[0], "styles": styles, "preloads": preloads, "calls": calls}
    return render(request, "shell.html", context)


@never_cache
def shared(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The page of a share link. It starts no session, and the app draws only the snapshot."""
    try:
        open_share(pk, request.user)
    except RefusalError as refusal:
        if refusal.status == 401:
            return redirect_to_login(request.path)
        return render(request, "link_ended.html", status=404)
    if not MANIFEST.exists():
        return render(request, "unbuilt.html", status=503)
    app = _bundle(APP, MANIFEST.stat().st_mtime_ns)
    page = render(request, "shared.html", {"script": app.scripts[0], "styles": app.styles})
    return HttpResponse(page.content, headers=UNLISTED)


@lru_cache(maxsize=4)
def _bundle(chunk: str, built_at: int) -> Bundle:
    """`built_at` only keys the cache, so that a new build is read again."""
    manifest = json.loads(MANIFEST.read_text())
    keys = [key for key, item in manifest.items() if item.get("name") == chunk]
    for key in keys:  # The list grows as imports are found.
        keys += [found for found in manifest[key].get("imports", []) if found not in keys]
    return Bundle(
        scripts=[manifest[key]["file"] for key in keys],
        styles=[style for key in keys for style in manifest[key].get("css", [])],
    )
