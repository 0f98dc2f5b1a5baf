"""An app in a sandbox is served from an origin of its own, for as long as its person has access."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator

from conversations.models import Conversation
from conversations.previews import names
from core.relay import NO_ACCESS
from cubeplex.asgi import application
from sandboxes.instances import Instance
from tests.sandboxes.test_transfers import bash

APP = Path(__file__).with_name("previewed_app.py")


@pytest.fixture
def shop(person, sandbox_host):
    """An open conversation whose sandbox runs the app on port 4000."""
    conversation = person.start(open=True)
    sandbox = Conversation.objects.get(pk=conversation).sandbox
    async_to_sync(sandbox.upload)("app.py", [APP.read_bytes()])
    async_to_sync(bash)(sandbox, "python app.py 4000")
    yield conversation
    Instance(sandbox.key).end()


def address(person, conversation, port=4000, host="localhost:8000"):
    return person.ask("POST", f"conversations/{conversation}/previews/", {"port": port}, Host=host)


class Visit:
    def __init__(self, web, url, body=b"", kind="http", **headers):
        names._target.cache_clear()
        self.loop, parts = web.loop, urlsplit(url)
        headers = {"host": parts.netloc} | headers
        scope = {
            "type": kind,
            "method": "POST" if body else "GET",
            "path": parts.path,
            "raw_path": parts.path.encode(),
            "query_string": parts.query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        self.app = self.loop.call(ApplicationCommunicator, application, scope)
        self.put(type="http.request" if kind == "http" else "websocket.connect", body=body)
        self.start = self.take()
        self.headers = [(n.decode(), v.decode()) for n, v in self.start.get("headers", [])]

    def put(self, **message):
        self.loop.run(self.app.send_input(message))

    def take(self, kind=None):
        while True:
            message = self.loop.run(self.app.receive_output(20))
            if kind in (None, message["type"]):
                return message

    def text(self):
        message = self.take()
        return message.get("body", b"").decode() + (self.text() if "more_body" in message else "")


def test_the_app_sees_localhost_and_reaches_no_further_than_its_origin(person, shop, web, settings):
    assert [each["port"] for each in person.get(f"conversations/{shop}/ports/")["ports"]] == [4000]
    url = address(person, shop)[1]["url"]
    assert url == address(person, shop)[1]["url"] != address(person, shop, 4001)[1]["url"]

    cookie = f"basket=1; {settings.SESSION_COOKIE_NAME}=secret"
    visit = Visit(web, f"{url}api/v1/a%2Fb?q=%20", b"hello", origin=url[:-1], cookie=cookie)
    assert json.loads(visit.text()) == {
        "path": "/api/v1/a%2Fb?q=%20",
        "body": "hello",
        "Host": "localhost:4000",
        "Origin": "http://localhost:4000",
        "Cookie": "basket=1",
        "Content-Length": "5",
    }
    told = dict(visit.headers)
    assert not {"x-frame-options", "x-accel-redirect", "clear-site-data"} & set(told)
    assert told["location"] == f"{url}next"
    assert told["content-security-policy"].strip() == "object-src 'none'"
    assert ("set-cookie", "basket=1; Path=/; SameSite=None; Secure; Partitioned") in visit.headers

    page = Visit(web, url, accept="text/html,*/*")
    assert page.text().startswith('<!DOCTYPE html><script src="/.cubeplex/address.js"></script><h')
    assert "content-length" not in dict(page.headers)
    silent = Visit(web, address(person, shop, 4001)[1]["url"])
    assert (silent.start["status"], "listening on port 4001" in silent.text()) == (502, True)
    assert Visit(web, f"http://{'0' * 32}.localhost/api/v1/me/").start["status"] == 404


def test_requests_streams_and_sockets_end_with_the_access(person, teammate, shop, web):
    url, own = address(teammate, shop)[1]["url"], address(person, shop)[1]["url"]
    stream, socket = Visit(web, f"{url}unfinished"), Visit(web, url, kind="websocket")
    assert [stream.take()["body"], stream.take()["body"]] == [b"", b"data: first\n\n"]
    for message in ({"text": "héllo"}, {"bytes": b"\0\xff"}):
        socket.put(type="websocket.receive", **message)
        assert socket.take("websocket.send") == {"type": "websocket.send", **message}

    person.do("PATCH", f"conversations/{shop}/", {"open": False})
    assert socket.take("websocket.close")["code"] == NO_ACCESS
    assert stream.take() == {"type": "http.response.abort"}
    assert Visit(web, url).start["status"] == 404
    assert Visit(web, url, kind="websocket").start == {"type": "websocket.close"}

    assert "Shop" in Visit(web, own).text()
    person.user.tokens.all().delete()
    assert "This preview has ended" in Visit(web, own).text()


def test_a_name_ends_with_its_sign_in_or_its_password(person, client):
    path = f"/api/v1/conversations/{person.start()}/previews/"

    def lasts(change):
        client.force_login(person.user)
        url = client.post(path, {"port": 80}, "application/json", headers={"Host": "localhost"})
        name = url.json()["url"][7:39]
        change()
        return names.target_of(name) is not None

    def change_password():
        person.user.set_password("another password")
        person.user.save()

    assert lasts(lambda: None)
    names._target.cache_clear()
    assert not lasts(client.logout)
    assert not lasts(change_password)


def test_an_address_under_which_previews_cannot_work_says_what_to_do(person, settings):
    settings.ALLOWED_HOSTS, conversation = ["*"], person.start()

    def answer(host):
        told = address(person, conversation, host=host)[1]
        return told.get("message") or told["url"][39:]

    assert answer("127.0.0.1:9") == ".localhost:9/"
    assert "set CUBEPLEX_PREVIEW_DOMAIN" in answer("10.0.0.5:8000")
    settings.PREVIEW_DOMAIN = "apps.example.net"
    assert answer("chat.example.com") == ".apps.example.net/"
    assert "could replace the cookies" in answer("chat.example.net")
    settings.SESSION_COOKIE_NAME = "__Host-cubeplex"
    assert answer("chat.example.net") == ".apps.example.net/"
    assert address(person, conversation, 70000)[0] == 400
