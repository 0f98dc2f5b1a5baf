import socket

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from providers import wire
from providers.exchange import Fault, ProviderError, Said
from providers.wire import transport
from tests.providers.wire.asking import (
    ask,
    endpoint,
    every_protocol,
    every_provider,
    failure,
    playing,
    request,
    texts,
)


@every_protocol
@pytest.mark.parametrize(
    ("fail", "fault", "passing"),
    [
        (429, Fault.RATE_LIMIT, True),
        (500, Fault.OVERLOADED, True),
        (529, Fault.OVERLOADED, True),
        ("error_in_stream", Fault.OVERLOADED, True),
        ("cut", Fault.CUT, True),
        ("drop", Fault.CUT, True),
        ("quota", Fault.QUOTA, False),
    ],
)
async def test_a_failure_is_named_after_one_try(scripted, provider, fail, fault, passing):
    error = await failure(endpoint(scripted, provider), playing({"words": 9, "fail": fail}))
    assert (error.fault, error.passing) == (fault, passing)
    assert len(scripted.requests) == 1


@every_protocol
async def test_retry_after_is_passed_on(scripted, provider):
    error = await failure(endpoint(scripted, provider), playing({"fail": 429, "retry_after": 7}))
    assert error.retry_after == 7


@every_protocol
@pytest.mark.parametrize("fail", ["hang", "stall"])
async def test_silence_ends_a_call(scripted, provider, fail, monkeypatch):
    monkeypatch.setattr(transport, "SILENCE_SECONDS", 0.05)
    monkeypatch.setattr(transport, "SELF_HOSTED_SILENCE_SECONDS", 0.05)
    error = await failure(endpoint(scripted, provider), playing({"words": 9, "fail": fail}))
    assert error.passing
    assert error.message == "Acme was silent for 0.05 seconds."


@every_protocol
@pytest.mark.parametrize("text", ["", "\n\n"])
async def test_an_empty_answer_is_worth_another_try(scripted, provider, text):
    error = await failure(endpoint(scripted, provider), playing(text))
    assert (error.message, error.passing) == ("Acme sent an empty answer.", True)


@every_protocol
async def test_a_declined_answer_is_not_worth_another_try(scripted, provider):
    error = await failure(endpoint(scripted, provider), playing({"text": "", "stop": "refusal"}))
    assert (error.fault, error.passing) == (Fault.REJECTED, False)


async def test_half_a_call_without_a_finish_reason_is_a_cut(scripted):
    step = {"calls": [{"name": "bash", "args": '{"command": "r'}], "quirks": ["no_finish_reason"]}
    assert (await failure(endpoint(scripted), playing(step))).fault is Fault.CUT


@every_protocol
async def test_a_wrong_key_is_reported_but_not_repeated(scripted, provider):
    error = await failure(endpoint(scripted, provider, api_key="sk-wrong-one"), playing("Hi."))
    assert (error.fault, error.passing) == (Fault.KEY, False)
    assert "Incorrect API key provided: [API key]" in error.raw
    assert error.__cause__ is None


@every_protocol
async def test_an_unreachable_provider_is_named_with_its_address(scripted, provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        error = await failure(endpoint(scripted, provider, base_url=address), playing("Hi."))
    assert (error.fault, error.passing) == (Fault.ADDRESS, True)
    assert address in error.message


@pytest.mark.parametrize("address", ["", "nonsense", "http://[", "{url}/wrong"])
async def test_a_wrong_address_is_a_lasting_fault(scripted, address):
    where = endpoint(scripted, base_url=address.format(url=scripted.url))
    error = await failure(where, playing("Hi."))
    assert (error.fault, error.passing) == (Fault.ADDRESS, False)


@every_protocol
async def test_a_web_page_is_not_taken_for_a_model(scripted, provider):
    async def page(_):
        return web.Response(text="<html>Sign in</html>", content_type="text/html")

    async with RawTestServer(page) as site:
        where = endpoint(scripted, provider, base_url=str(site.make_url("/")))
        assert (await failure(where, playing("Hi."))).fault is Fault.ADDRESS


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ('{\n"error": {"message": "Insufficient balance"}\n}', Fault.QUOTA),
        ('error: {"message": "request exceeds the available context size"}\n\n', Fault.OVERFLOW),
        ('data: {"choices": [{"delta": {"content": "Hi"}}]}\n\ndata: {"cho', Fault.CUT),
        ("data: nonsense\n\n", Fault.CUT),
    ],
)
async def test_an_odd_body_under_http_200_is_understood(scripted, body, fault):
    async def answer(_):
        return web.Response(text=body)

    async with RawTestServer(answer) as site:
        where = endpoint(scripted, base_url=str(site.make_url("/")))
        assert (await failure(where, playing("Hi."))).fault is fault


async def test_a_badly_pasted_key_is_refused_before_sending(scripted):
    error = await failure(endpoint(scripted, api_key="sk-one\ntwo"), playing("Hi."))
    assert error.fault is Fault.KEY
    assert not scripted.requests


@every_provider
async def test_every_report_of_overflow_is_understood(scripted, provider):
    scripted.window = 2000
    where, what = endpoint(scripted, provider), request(Said("far too long " * 1000))
    error = await failure(where, what)
    assert (error.fault, error.passing) == (Fault.OVERFLOW, False)
    with pytest.raises(ProviderError) as caught:
        await wire.complete(where, what)
    assert caught.value.fault is Fault.OVERFLOW


@pytest.mark.parametrize("provider", ["sonnet", "glm"])
async def test_overflow_can_be_a_stop_reason(scripted, provider):
    error = await failure(endpoint(scripted, provider), playing({"words": 3, "stop": "window"}))
    assert error.fault is Fault.OVERFLOW


async def test_older_claude_models_count_the_output_limit(scripted):
    where = endpoint(scripted, "haiku", model="claude-3-7-sonnet")
    scripted.window = 2000
    assert (await failure(where, playing("Hi."))).fault is Fault.OVERFLOW


@pytest.mark.parametrize("text", ["plain English words ", "中文字符", " " * 60 + "x\n", "=" * 80])
async def test_ollama_is_trusted_when_it_read_everything(scripted, text):
    answer = await ask(endpoint(scripted, "ollama"), request(Said(text * 1000)))
    assert texts(answer) == [("text", "ok")]


async def test_a_proxys_refusal_is_named_without_its_password(scripted, monkeypatch):
    async def refuse(_):
        return web.Response(status=407)

    async with RawTestServer(refuse) as proxy:
        address = f"http://user:proxy-password@127.0.0.1:{proxy.port}"
        monkeypatch.setattr(transport, "_proxy", lambda *_: address)
        where = endpoint(scripted, base_url=scripted.url.replace("http:", "https:"))
        error = await failure(where, playing("Hi."))
    assert "proxy-password" not in error.message + error.raw
    assert "proxy answered 407" in error.message
