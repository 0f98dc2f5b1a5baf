"""Says why a model call failed, in words for people and as a fault for the loop."""

import re
from collections.abc import Iterator

import aiohttp
import orjson
from pydantic_ai import exceptions as library
from yarl import URL

from core.text import storable
from providers.exchange import Endpoint, Fault, ProviderError
from providers.wire.dialects import address_of
from providers.wire.transport import Trip, patience

_RAW_LENGTH = 4000
_QUOTE_LENGTH = 300
_OVERFLOW = re.compile(
    r"context_length_exceeded|context_window_exceeded|exceed_context_size|prompt is too long"
    r"|exceeds? (the )?(available |model's )?context (limit|size|window|length)"
    r"|maximum context length|maximum model length|exceeded model token limit"
    r"|prompt exceeds max length|\"code\":\"?1261\b|input token count.{0,40}exceeds",
    re.IGNORECASE,
)
_QUOTA = re.compile(
    r"insufficient[_ ](quota|balance|credits)|credit balance is too low", re.IGNORECASE
)
_PASSING = (Fault.RATE_LIMIT, Fault.OVERLOADED, Fault.CUT)


def failure(
    endpoint: Endpoint,
    fault: Fault,
    cause: str,
    raw: str = "",
    *,
    passing: bool = False,
    retry_after: float | None = None,
) -> ProviderError:
    """Return an error whose sentence is the provider's name followed by `cause`."""
    return ProviderError(
        fault,
        _scrub(endpoint, f"{endpoint.provider} {cause}"),
        _scrub(endpoint, raw)[:_RAW_LENGTH],
        passing=passing or fault in _PASSING,
        retry_after=retry_after,
    )


def overflow(endpoint: Endpoint, raw: str) -> ProviderError:
    cause = f"says that the conversation is too long for {endpoint.model}."
    return failure(endpoint, Fault.OVERFLOW, cause, raw)


def cut(endpoint: Endpoint, raw: str) -> ProviderError:
    return failure(endpoint, Fault.CUT, "broke off before the answer was complete.", raw)


def explain(error: Exception, trip: Trip) -> ProviderError:
    """Return what `error`, raised anywhere between here and the provider, means."""
    endpoint, response = trip.endpoint, trip.response
    for cause in _causes(error):
        if isinstance(cause, aiohttp.ClientError):
            return _network(endpoint, cause)
    if response is None:
        return failure(endpoint, Fault.REJECTED, f"could not be asked: {error}", repr(error))
    body = getattr(error, "body", None)
    raw = _as_text(body) if body else str(error)
    if 300 <= response.status < 400 or (response.ok and response.content_type == "text/html"):
        return _not_an_api(endpoint, raw)
    if not isinstance(error, library.ModelAPIError):
        return failure(endpoint, Fault.CUT, "sent an answer that could not be read.", repr(error))
    return _reported(endpoint, error, response.status, raw)


def _reported(
    endpoint: Endpoint, error: library.ModelAPIError, status: int, raw: str
) -> ProviderError:
    said, wait = _quote(endpoint, error.body), error.retry_after
    if status == 402 or isinstance(error, library.ModelQuotaExceededError) or _QUOTA.search(raw):
        return failure(endpoint, Fault.QUOTA, f"says that its credit or quota is spent.{said}", raw)
    if status == 429 or isinstance(error, library.ModelRateLimitError):
        cause = "is limiting how fast it can be asked."
        return failure(endpoint, Fault.RATE_LIMIT, cause, raw, retry_after=wait)
    too_long = status == 413 or isinstance(error, library.ModelContextWindowExceededError)
    if too_long or _OVERFLOW.search(raw):
        return overflow(endpoint, raw)
    if status == 401 or isinstance(error, library.ModelAuthenticationError):
        cause = "did not accept the API key." if endpoint.api_key else "needs an API key."
        return failure(endpoint, Fault.KEY, cause + (said if status == 403 else ""), raw)
    if status in (404, 405):
        cause = (
            f"has no model “{endpoint.model}” at {_shown(endpoint)}. Check the name and address."
        )
        return failure(endpoint, Fault.ADDRESS, cause, raw)
    if status >= 500 or status in (408, 409):
        cause = f"is overloaded or has a fault (HTTP {status}).{said}"
        return failure(endpoint, Fault.OVERLOADED, cause, raw, retry_after=wait)
    if status >= 400:
        return failure(endpoint, Fault.REJECTED, f"refused the request.{said}", raw)
    if error.in_stream or said:
        return failure(endpoint, Fault.OVERLOADED, f"failed while answering.{said}", raw)
    return cut(endpoint, raw)


def _network(endpoint: Endpoint, error: aiohttp.ClientError) -> ProviderError:
    raw, address = f"{type(error).__name__}: {error}", _shown(endpoint)
    if isinstance(error, aiohttp.ClientHttpProxyError):  # Its text has the proxy's own address.
        cause = f"could not be reached: this server's proxy answered {error.status} for {address}."
        return failure(endpoint, Fault.ADDRESS, cause, passing=error.status >= 500)
    if isinstance(error, aiohttp.ClientSSLError):
        cause = f"could not be reached securely at {address}. Check the address and certificate."
        return failure(endpoint, Fault.ADDRESS, cause, raw)
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        cause = f"could not be reached at {address}. Check the address, and that it is running."
        return failure(endpoint, Fault.ADDRESS, cause, raw, passing=True)
    if isinstance(error, aiohttp.SocketTimeoutError):
        return failure(endpoint, Fault.CUT, f"was silent for {patience(endpoint):g} seconds.", raw)
    if isinstance(error, aiohttp.ClientResponseError | aiohttp.InvalidURL):
        return _not_an_api(endpoint, raw)
    return cut(endpoint, raw)


def _not_an_api(endpoint: Endpoint, raw: str) -> ProviderError:
    cause = f"has no model API at {_shown(endpoint)}. Check the address."
    return failure(endpoint, Fault.ADDRESS, cause, raw)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _as_text(body: object) -> str:
    try:
        return body if isinstance(body, str) else orjson.dumps(body).decode()
    except orjson.JSONEncodeError:
        return repr(body)


def _quote(endpoint: Endpoint, body: object) -> str:
    """Return the provider's own sentence, ready to follow ours."""
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or body.get("detail")
    if not isinstance(body, str) or not body.strip() or body.lstrip().startswith("<"):
        return ""
    return f" It said: {' '.join(_scrub(endpoint, body).split())[:_QUOTE_LENGTH]}"


def _shown(endpoint: Endpoint) -> str:
    return str(URL(address_of(endpoint)).with_user(None).with_query(None))


def _scrub(endpoint: Endpoint, text: str) -> str:
    key = endpoint.api_key.strip()
    # A stand-in such as "x" or "none" is no secret, and hiding it would garble other words.
    return storable(text.replace(key, "[API key]") if len(key) > 6 else text)
