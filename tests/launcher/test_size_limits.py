"""Daphne refuses an oversized body or socket message before it has been received."""

import json
from contextlib import closing
from http.client import HTTPConnection

import aiohttp
import pytest

from conversations.live.socket import MALFORMED
from core.api import MAX_BODY_BYTES

PATH = "/api/v1/conversations/"


@pytest.fixture
def connection(stack):
    with closing(HTTPConnection("127.0.0.1", stack.port, timeout=8)) as opened:
        yield opened


def assert_too_large(response):
    assert response.status == 413
    assert response.getheader("Content-Type") == "application/json"
    assert json.load(response)["code"] == "too_large"


@pytest.mark.parametrize("headers", [{}, {"Expect": "100-continue"}])
def test_a_declared_length_is_refused_with_no_byte_sent(connection, headers):
    connection.request("POST", PATH, headers={"Content-Length": str(10**12), **headers})
    assert_too_large(connection.getresponse())


def test_a_client_that_sends_everything_first_still_gets_the_answer(connection):
    connection.request("POST", PATH, body=bytes(MAX_BODY_BYTES * 8))
    assert_too_large(connection.getresponse())


def test_a_chunked_body_is_refused_before_it_ends(connection):
    connection.request("POST", PATH, headers={"Transfer-Encoding": "chunked"})
    connection.send(b"%x\r\n%b\r\n" % (MAX_BODY_BYTES + 1, bytes(MAX_BODY_BYTES + 1)))
    assert_too_large(connection.getresponse())


def test_a_body_at_the_limit_reaches_the_app(connection):
    connection.request("POST", PATH, body=bytes(MAX_BODY_BYTES))
    assert connection.getresponse().status == 401


async def test_a_socket_message_over_64_kb_never_reaches_the_app(stack):
    token = stack.manage("adduser", "verbose@example.com", "--token").split()[-1]

    async def close_code(size):
        async with session.ws_connect(f"{stack.url}/api/v1/socket/") as socket:
            await socket.send_str("x" * size)
            async for _ in socket:
                pass
            return socket.close_code

    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {token}"}) as session:
        assert await close_code(64 * 1024) == MALFORMED
        assert await close_code(64 * 1024 + 1) != MALFORMED


def test_an_attachment_may_be_larger_but_is_also_refused_unsent(connection):
    connection.request("POST", "/api/v1/files/", body=bytes(10 << 20))
    assert json.load(connection.getresponse())["code"] == "not_authenticated"
    connection.request("POST", "/api/v1/files/", headers={"Content-Length": str(11 << 20)})
    assert "over 10 MB" in json.load(connection.getresponse())["message"]
