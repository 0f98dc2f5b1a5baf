"""Many event streams, unread ones and silent webhook receivers, through Daphne and Celery."""

import resource
import socket
import time
from contextlib import ExitStack, suppress
from statistics import median

import psutil
import pytest

from tests.automations.receiver import Receiver
from tests.automations.test_webhooks import add
from tests.people import RemotePerson
from tests.scripted import script
from tests.services import wait_until
from tests.stack import Stack

pytestmark = pytest.mark.slow
STREAMS, UNREAD, LONG_TURNS = 1000, 50, 15


@pytest.fixture(scope="module")
def site(scripted_server):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with Stack() as stack:
        stack.manage(
            "addmodel", "m", "--kind", "openai-compatible", "--base-url", scripted_server.url
        )
        stack.manage("adduser", "streams@example.com", "--admin")
        yield stack, RemotePerson(stack, "streams@example.com")


@pytest.fixture
def listen(site, scripted):
    scripted.key = ""
    stack, person = site

    def listen(chat):
        stream = streams.enter_context(socket.socket())
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        stream.settimeout(60)
        stream.connect(("127.0.0.1", stack.port))
        request = f"GET /api/v1/conversations/{chat}/events/ HTTP/1.1\r\nHost: localhost\r\n"
        stream.sendall(f"{request}Authorization: Bearer {person.token}\r\n\r\n".encode())
        return stream

    with ExitStack() as streams:
        yield listen


def read_until(stream, text):
    seen = b""
    while text.encode() not in seen:
        more = stream.recv(1 << 20)
        assert more, seen
        seen = seen[-200:] + more


def megabytes(stack):
    return psutil.Process(stack.pid("daphne")).memory_info().rss >> 20


def connections(stack):
    servers = psutil.Process(stack.pid("postgres")).children()
    return sum("[local]" in " ".join(each.cmdline()) for each in servers)


def turn_milliseconds(person):
    def one(chat):
        began = time.monotonic()
        assert person.get(f"runs/{person.send(chat, 'Hello')}/?wait=30")["status"] == "completed"
        return round((time.monotonic() - began) * 1000)

    return median(map(one, [person.start()] * 7))


def test_1000_streams_share_a_few_database_connections(site, listen):
    stack, person = site
    chats = [person.start() for _ in range(10)]
    before = turn_milliseconds(person), connections(stack), megabytes(stack)
    streams = [listen(chat) for chat in chats * (STREAMS // len(chats))]
    for stream in streams:
        read_until(stream, "event: change")
    during = turn_milliseconds(person), connections(stack), megabytes(stack)
    print(f"A turn's ms, connections, web MB: {before} before, {during} with {STREAMS} streams")
    assert 0 < during[1] <= 23
    assert during[2] - before[2] < 100

    for chat in chats:
        person.send(chat, "Hello")
    for stream in streams:
        read_until(stream, '"kind":"outcome"')


def test_readers_that_stop_cost_little_and_are_dropped(site, listen):
    stack, person = site
    chat = person.start()
    reader, *unread = (listen(chat) for _ in range(1 + UNREAD))
    for stream in (reader, *unread):
        read_until(stream, "event: change")
    before = turn_milliseconds(person), megabytes(stack)
    for _ in range(LONG_TURNS):
        person.send(chat, script({"text": ["long " * 30_000]}))
        read_until(reader, '"kind":"outcome"')
        person.talk(chat, "/clear")
        read_until(reader, '"kind":"outcome"')
    during = turn_milliseconds(person), megabytes(stack)
    print(f"A turn's ms, web MB: {before} before, {during} with {UNREAD} streams unread")
    assert during[1] - before[1] < 100

    def is_reset(stream):
        with suppress(OSError):
            return not stream.getpeername()
        return True

    wait_until(lambda: all(map(is_reset, unread)), timeout=60)
    person.send(chat, "Hello")
    read_until(reader, '"kind":"outcome"')


def test_more_silent_receivers_than_celery_has_threads_delay_nothing(site, scripted):
    scripted.key = ""
    _, person = site
    with Receiver() as receiver:
        person.post("site/private-hosts/", host=receiver.host)
        before = turn_milliseconds(person)
        silent = [add(person, receiver, "silent") for _ in range(9)]
        fine = add(person, receiver, "fine")
        during = turn_milliseconds(person)
        wait_until(lambda: len(receiver.events(fine)) == 7, timeout=5)
        print(f"A turn's ms: {before} before, {during} with {len(silent)} silent receivers")
        assert len(receiver.calls) >= 7 + len(silent)
        assert during < before + 1000
