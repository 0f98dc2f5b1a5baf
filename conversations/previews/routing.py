"""Sends a connection to the preview that its Host names, before any of CubePlex's own routes."""

from conversations.previews.origins import name_in
from core.handover import App, Message, Receive, Send


def with_previews(cubeplex: App) -> App:
    async def app(scope: Message, receive: Receive, send: Send) -> None:
        host = next((value for key, value in scope["headers"] if key == b"host"), b"")
        if (name := name_in(host.decode("latin-1"))) is None:
            return await cubeplex(scope, receive, send)
        from conversations.previews.proxy import serve  # Its HTTP client is large.

        await serve(name, scope, receive, send)

    return app
