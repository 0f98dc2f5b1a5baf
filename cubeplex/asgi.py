"""What Daphne serves: long-lived connections as coroutines, and all else through Django."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver, path, re_path

from core.handover import with_handover

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cubeplex.settings")

# Django's own ASGI handler gives each request a new thread, and so a database connection. A fixed
# pool bounds both, and saves a hop between threads for each middleware.
THREADS = 8
wsgi: Any = get_wsgi_application()
pool: Any = WSGIMiddleware(wsgi, workers=THREADS)
django: Any = with_handover(pool)

from automations.openai.endpoint import endpoint as openai  # noqa: E402
from conversations.live.http import after_waiting, event_stream  # noqa: E402
from conversations.live.screen import screen  # noqa: E402
from conversations.live.socket import SocketConsumer  # noqa: E402
from conversations.previews.routing import with_previews  # noqa: E402

get_resolver().check()  # Loads every view now, not during somebody's first request.

live: Any = {
    "socket": SocketConsumer.as_asgi(),
    "screen": screen,
    "events": event_stream,
    "openai": openai,
    "run": after_waiting(django),
}
http: Any = [
    path("api/v1/conversations/<uuid:pk>/events/", live["events"]),
    path("api/v1/runs/<uuid:pk>/", live["run"]),
    path("api/openai/<path:rest>", live["openai"]),
    re_path("", django),
]
websocket: Any = [
    path("api/v1/socket/", live["socket"]),
    path("api/v1/conversations/<uuid:pk>/desktop/screen/", live["screen"]),
    re_path("", django),
]
routes: Any = ProtocolTypeRouter({"http": URLRouter(http), "websocket": URLRouter(websocket)})
application = with_previews(routes)
