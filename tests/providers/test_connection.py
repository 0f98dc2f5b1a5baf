"""Listing a provider's models, and testing a connection."""

import socket

import pytest

import providers.trial  # noqa: F401  The SDKs load for longer than a test's transaction may idle.
from providers.actions import add_provider
from providers.known import OLLAMA_WINDOW, SAFE_WINDOW
from providers.presets import BY_ID
from tests.scripted.server import KEY, MODELS

pytestmark = pytest.mark.usefixtures("broker")
WRONG_KEY = "sk-not-the-right-key"


def path(base_url, preset="other", api_key=""):
    provider = add_provider(preset=BY_ID[preset], base_url=base_url, api_key=api_key)
    return f"site/providers/{provider.pk}/"


def windows(response):
    return {o["name"]: (o["window"], o["reported"]) for o in response.json()["results"]}


def refusals(client, provider):
    """Return what the listing and the test each say, which must be a refusal."""
    answers = [client.get(f"{provider}offers/"), client.post(f"{provider}test/", {"model": "m"})]
    assert [answer.status_code for answer in answers] == [424, 424]
    return [answer.json() for answer in answers]


@pytest.mark.parametrize(
    ("preset", "model", "call"),
    [
        ("other", "scripted", "/v1/chat/completions"),
        ("openai", "gpt-5.4", "/v1/responses"),
        ("anthropic", "claude-sonnet-4-6", "/v1/messages"),
    ],
)
def test_each_kind_is_listed_and_really_called(as_admin, scripted, broker, preset, model, call):
    provider = path(scripted.url, preset, KEY)
    scripted.respond = lambda body: "Hello there."
    assert tuple(windows(as_admin.get(f"{provider}offers/"))) == MODELS
    assert as_admin.post(f"{provider}test/", {"model": model}).json()["reply"] == "Hello there."
    assert [request.path for request in scripted.turn_requests] == [call]
    assert broker and KEY not in "".join(broker)


def test_a_wrong_key_is_named_as_the_cause_but_not_repeated(as_admin, scripted, broker, caplog):
    for refusal in refusals(as_admin, path(scripted.url, api_key=WRONG_KEY)):
        assert refusal["code"] == "provider_key"
        assert "did not accept" in refusal["message"]
    assert WRONG_KEY not in "".join(broker) + caplog.text


def test_a_missing_key_is_asked_for(as_admin, scripted):
    for refusal in refusals(as_admin, path(scripted.url)):
        assert "needs an API key" in refusal["message"]


def test_a_missing_v1_gets_the_right_address(as_admin, scripted):
    for refusal in refusals(as_admin, path(scripted.url.removesuffix("/v1"), api_key=KEY)):
        assert refusal["message"] == f"The address lacks its /v1. Use {scripted.url}."


def test_an_unreachable_server_is_named(as_admin):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{deaf.getsockname()[1]}"
        for refusal in refusals(as_admin, path(f"http://{server}/v1")):
            assert refusal["code"] == "provider_address"
            assert f"cannot reach {server}" in refusal["message"]


def test_https_to_a_plain_server_is_explained(as_admin, scripted):
    response = as_admin.get(path(scripted.url.replace("http:", "https:")) + "offers/")
    assert "does not speak HTTPS" in response.json()["message"]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ((200, "<html>", {"content-type": "text/html"}), "is a web page"),
        ((308, "", {"location": "/v2/models"}), "redirects to /v2."),
        ((503, "", {}), "answered 503"),
    ],
)
def test_an_answer_that_is_no_list_is_explained(as_admin, canned, page, words):
    canned.pages["/v1/models"] = page
    assert words in as_admin.get(path(f"{canned.url}/v1") + "offers/").json()["message"]
    assert len(canned.seen) == 1


def test_a_server_may_keep_no_list(as_admin, canned):
    assert windows(as_admin.get(path(f"{canned.url}/v1") + "offers/")) == {}


def test_chat_models_are_listed_newest_first_with_their_windows(as_admin, canned):
    rows = [
        {"id": "plain", "created": 1, "context_length": "lots"},
        {"id": "routed", "created": 3, "context_length": 64_000},
        {"id": "served", "created": 2, "max_model_len": 16_384},
        {"id": "text-embedding-3-small"},
        {"id": None},
    ]
    canned.pages["/v1/models"] = {"data": rows}
    assert list(windows(as_admin.get(path(f"{canned.url}/v1") + "offers/")).items()) == [
        ("routed", (64_000, True)),
        ("served", (16_384, True)),
        ("plain", (SAFE_WINDOW, False)),
    ]


def test_self_hosted_servers_tell_the_window_that_they_run_with(as_admin, canned):
    canned.pages = {
        "/v1/models": {"data": [{"id": "loaded"}, {"id": "idle"}]},
        "/props": {"default_generation_settings": {"n_ctx": 2048}},
        "/api/ps": {"models": [{"name": "loaded", "context_length": 65_536}]},
    }
    llamacpp, ollama = (
        windows(as_admin.get(path(f"{canned.url}/v1", preset) + "offers/"))
        for preset in ("llamacpp", "ollama")
    )
    assert llamacpp["loaded"] == (2048, True)
    assert ollama == {"loaded": (65_536, True), "idle": (OLLAMA_WINDOW, False)}
