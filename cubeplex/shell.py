"""The page that loads the web app, with everything that its first screen needs on the way."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import ensure_csrf_cookie

MANIFEST: Path = settings.ROOT / "web" / "dist" / "manifest.json"
APP = "src/main.tsx"
TIMELINE = "src/timeline/Timeline.tsx"
FIRST_CALLS = ["me/", "workspaces/", "models/"]


@dataclass(frozen=True)
class Bundle:
    """The files of one entry in Vite's manifest: its own first, then those that it imports."""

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
    preloads, calls = app.scripts[1:], FIRST_CALLS
    if request.path.startswith("/c/"):
        timeline = _bundle(TIMELINE, built_at).scripts
        preloads = preloads + [script for script in timeline if script not in app.scripts]
        calls = [*calls, f"conversations/{request.path.split('/')[2]}/"]
    context = {"script": app.scripts[0], "styles": app.styles, "preloads": preloads, "calls": calls}
    return render(request, "shell.html", context)


@lru_cache(maxsize=4)
def _bundle(entry: str, built_at: int) -> Bundle:
    """`built_at` only keys the cache, so that a new build is read again."""
    manifest = json.loads(MANIFEST.read_text())
    names = [entry]
    for name in names:  # The list grows as imports are found.
        names += [found for found in manifest[name].get("imports", []) if found not in names]
    return Bundle(
        scripts=[manifest[name]["file"] for name in names],
        styles=[style for name in names for style in manifest[name].get("css", [])],
    )
