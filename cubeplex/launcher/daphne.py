"""Serves the product with Daphne on uvloop."""

import asyncio
import gc

import uvloop
from twisted.internet import asyncioreactor

from core import home

MAX_SOCKET_MESSAGE_BYTES = 64 * 1024
BACKLOG = 4096


def main() -> None:
    loop = uvloop.new_event_loop()
    asyncio.set_event_loop(loop)
    asyncioreactor.install(loop)  # type: ignore[no-untyped-call]

    # Daphne installs a reactor of its own on import, unless there is one. Django is set up next.
    from daphne import http_protocol

    from cubeplex.asgi import application
    from cubeplex.launcher.body_limit import LimitedRequest
    from cubeplex.launcher.pacing import PacedServer

    http_protocol.WebRequest = LimitedRequest  # Daphne has no setting for its request class.
    interface = home.HOST.replace(":", r"\:")
    gc.freeze()  # Spares every later collection a walk through all that was imported.
    PacedServer(
        application,
        endpoints=[f"tcp:port={home.PORT}:interface={interface}:backlog={BACKLOG}"],
        http_timeout=None,  # Event streams and `?wait=` are quiet for as long as they like.
        request_buffer_size=256 * 1024,
        websocket_timeout=-1,
        websocket_max_message_size=16 * 1024 * 1024,  # This one also caps what we send.
        websocket_max_frame_size=MAX_SOCKET_MESSAGE_BYTES,
    ).run()


if __name__ == "__main__":
    main()
