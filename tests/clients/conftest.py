"""Serves this process's ASGI app on a port, for clients that speak real HTTP."""

import socket

import pytest
import uvicorn

from cubeplex.asgi import application


class Served:
    def __init__(self, loop):
        self._loop, self._listener = loop, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        config = uvicorn.Config(application, lifespan="off", ws="none", log_config=None)
        config.load()
        self._server = uvicorn.Server(config)
        self._server.lifespan = config.lifespan_class(config)
        loop.run(self._server.startup([self._listener]))

    def drop_connections(self):
        def drop():
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()

        self._loop.call(drop)

    def close(self):
        self.drop_connections()
        self._loop.run(self._server.shutdown([self._listener]))


@pytest.fixture
def served(loop, web, worker):
    server = Served(loop)
    yield server
    server.close()
