"""Runs the product's coroutines beside a test: a worker, and connections to the ASGI app."""

import asyncio
import json
import threading

import uvloop
from asgiref.testing import ApplicationCommunicator
from django.db import connection
from django.db.models.functions import Now

from agents import worker as worker_module
from agents.worker import Worker
from conversations.live.hub import hub
from conversations.models import Run
from core.database import database
from cubeplex.asgi import application


class LoopThread:
    def __init__(self):
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    def call(self, function, *args):
        async def call():
            return function(*args)

        return self.run(call())

    def close(self):
        self.run(_drain_lanes())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


async def _drain_lanes():
    """Wait for jobs whose callers were cancelled, and let go of the test database."""
    for lane in (database, worker_module.heartbeat):
        everyone = threading.Barrier(lane.threads)

        def let_go(everyone=everyone):
            everyone.wait()
            connection.close()

        await asyncio.gather(*(lane(let_go) for _ in range(lane.threads)))


class WorkerHandle:
    """A real worker, which finds runs by sweeping rather than through Celery."""

    def __init__(self, loop):
        self.loop, self.worker = loop, None

    def start(self, **options):
        self.worker = self.loop.call(lambda: Worker(**options))

    def shut_down(self):
        if self.worker:
            self.loop.run(self.worker.close())
            self.loop.run(_drain_lanes())
            self.worker = None

    def crash(self):
        """Leave the runs as a killed worker's are once its leases have lapsed."""
        held = list(Run.objects.filter(lease_until__isnull=False).values_list("pk", flat=True))
        self.shut_down()
        Run.objects.filter(pk__in=held, status__in=["queued", "running", "stopping"]).update(
            lease_until=Now()
        )


class Connection:
    """A WebSocket or an HTTP request to the ASGI application."""

    def __init__(self, loop, kind, path, headers):
        path, _, query = path.partition("?")
        scope = {
            "type": kind,
            "method": "GET",
            "http_version": "1.1",
            "path": path,
            "query_string": query.encode(),
            "headers": [
                (name.lower().encode(), value.encode())
                for name, value in ({"Host": "localhost"} | headers).items()
            ],
        }
        self.loop, self.kind = loop, kind
        self._app = loop.call(ApplicationCommunicator, application, scope)
        self.put({"type": "websocket.connect" if kind == "websocket" else "http.request"})

    def put(self, message):
        self.loop.run(self._app.send_input(message))

    def take(self):
        return self.loop.run(self._app.receive_output(20))

    def drain(self):
        """Return whatever has been sent so far."""
        return [self.take() for _ in range(self._app.output_queue.qsize())]

    def send(self, **command):
        self.put({"type": "websocket.receive", "text": json.dumps(command)})

    def event(self, *types):
        """Return the socket's next event of one of these types. Its closing has type `close`."""
        while True:
            message = self.take()
            if message["type"] == "websocket.close":
                assert "close" in types, message
                return message
            if "text" in message and (event := json.loads(message["text"]))["type"] in types:
                return event

    def close(self):
        if not self._app.future.done():
            self.put({"type": f"{self.kind}.disconnect", "code": 1000})
        self.loop.run(self._app.wait(5))


class WebProcess:
    def __init__(self, loop):
        self.loop, self._connections = loop, []

    def open(self, kind, path, person=None, **headers):
        if person:
            headers["Authorization"] = f"Bearer {person.token}"
        self._connections.append(Connection(self.loop, kind, f"/api/v1/{path}", headers))
        return self._connections[-1]

    def socket(self, person=None, **headers):
        return self.open("websocket", "socket/", person, **headers)

    def follow(self, person, conversation, since=None):
        socket = self.socket(person)
        socket.send(type="follow", conversation=conversation, since=since)
        return socket

    def recheck(self):
        self.loop.run(self.loop.call(hub).recheck())

    def close(self):
        for each in self._connections:
            each.close()
        self.loop.run(self.loop.call(hub).background.close())
