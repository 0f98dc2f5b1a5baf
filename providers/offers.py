"""Asks a provider which models it offers. This runs in the worker, as model calls do."""

import re
from typing import Any, TypedDict
from urllib.parse import urlsplit

import httpx2

from core.errors import RefusalError
from core.text import storable
from providers.exchange import Fault
from providers.known import known_window
from providers.models import MAX_WINDOW, MIN_WINDOW, Provider

TIMEOUT = 8
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# As OpenRouter and Kimi, vLLM, Anthropic and some gateways name it.
WINDOW_FIELDS = ("context_length", "max_model_len", "max_input_tokens", "context_window")
NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|\btts\b|transcribe|dall-e|moderation|realtime|-audio|gpt-image|^sora"
    r"|^davinci-|^babbage-"
)


class Offer(TypedDict):
    name: str
    label: str
    window: int
    reported: bool


def list_offers(provider: Provider) -> list[Offer]:
    """Return the provider's chat models, the newest first. Some servers list none."""
    with _client(provider) as client:
        rows = [row for row in _rows(client, provider) if not NOT_FOR_CHAT.search(row["id"])]
        running = _running_windows(client, provider, [row["id"] for row in rows])
    rows.sort(key=lambda row: -_number(row.get("created")))
    offers: dict[str, Offer] = {}
    for row in rows:
        name = row["id"]
        figures = [running.get(name), *(row.get(field) for field in WINDOW_FIELDS)]
        window = next((n for n in map(_number, figures) if MIN_WINDOW <= n <= MAX_WINDOW), None)
        offers[name] = Offer(
            name=name,
            label=storable(str(row.get("display_name") or row.get("name") or name))[:200],
            window=window or known_window(provider, name),
            reported=window is not None,
        )
    return list(offers.values())


def _client(provider: Provider) -> httpx2.Client:
    key = provider.api_key
    if provider.kind == Provider.Kind.ANTHROPIC:
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
    else:
        headers = {"authorization": f"Bearer {key}"} if key else {}
    return httpx2.Client(
        headers=headers,
        timeout=TIMEOUT,
        follow_redirects=False,  # A redirect could carry the key to another server.
        trust_env=urlsplit(provider.base_url).hostname not in LOOPBACK,  # No proxy leads there.
    )


def _rows(client: httpx2.Client, provider: Provider) -> list[dict[str, Any]]:
    address = provider.base_url
    path = "/v1/models?limit=1000" if provider.kind == Provider.Kind.ANTHROPIC else "/models"
    try:
        response = client.get(address + path)
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise RefusalError(Fault.ADDRESS, _why_unreachable(address, error)) from None
    if (rows := _listed(_json(response))) is not None:
        return rows
    if not address.endswith("/v1") and _listed(_peek(client, f"{address}/v1/models")) is not None:
        raise RefusalError(Fault.ADDRESS, f"The address lacks its /v1. Use {address}/v1.")
    if refusal := _refusal(provider, response):
        raise refusal
    return []


def _listed(body: Any) -> list[dict[str, Any]] | None:
    rows = body.get("data") if isinstance(body, dict) else body
    if not isinstance(rows, list):
        return None
    named = (row for row in rows if isinstance(row, dict) and isinstance(row.get("id"), str))
    return [row for row in named if 0 < len(row["id"]) <= 200 and row["id"].isprintable()]


def _why_unreachable(address: str, error: Exception) -> str:
    server = urlsplit(address).netloc
    if isinstance(error, httpx2.TimeoutException):
        return f"{server} did not answer within {TIMEOUT} seconds. Check the address and firewall."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return f"The certificate of {server} is not trusted here. Add its issuer to this server."
    if "SSL" in str(error):
        return f"{server} does not speak HTTPS. Try the address with http://."
    return f"CubePlex cannot reach {server}. Check the address, and that the server is running."


def _refusal(provider: Provider, response: httpx2.Response) -> RefusalError | None:
    """Explain an answer that is no list. None means that the server simply has no such call."""
    name, status = provider.name, response.status_code
    if status in (401, 403):
        if not provider.api_key:
            return RefusalError(Fault.KEY, f"{name} needs an API key. Enter one.")
        return RefusalError(
            Fault.KEY, f"{name} did not accept this key. Check it, or make another."
        )
    if response.has_redirect_location:
        target = response.headers["location"].partition("?")[0].removesuffix("/models")
        return RefusalError(
            Fault.ADDRESS, f"That address redirects to {target}. Use the final one."
        )
    if response.is_success and "html" in response.headers.get("content-type", ""):
        return RefusalError(Fault.ADDRESS, "That address is a web page. Give the API's address.")
    if status == 429 or (response.is_server_error and status != 501):
        return RefusalError(Fault.OVERLOADED, f"{name} answered {status}. Try again in a moment.")
    return None


def _running_windows(client: httpx2.Client, provider: Provider, names: list[str]) -> dict[str, Any]:
    """Return the windows that a self-hosted server was started with, where it tells them."""
    root = provider.base_url.removesuffix("/v1")
    if provider.dialect == Provider.Dialect.LLAMACPP:
        match _peek(client, f"{root}/props"):
            case {"default_generation_settings": {"n_ctx": window}}:
                return dict.fromkeys(names, window)
    elif provider.dialect == Provider.Dialect.OLLAMA:
        match _peek(client, f"{root}/api/ps"):
            case {"models": [*loaded]}:
                return {model.get("name"): model.get("context_length") for model in loaded}
    return {}


def _peek(client: httpx2.Client, url: str) -> Any:
    try:
        return _json(client.get(url))
    except httpx2.HTTPError:
        return None


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json() if response.is_success else None
    except ValueError:
        return None


def _number(value: Any) -> int:
    return value if isinstance(value, int) else 0
