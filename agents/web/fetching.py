"""Makes one request to the outside, within limits of time, size and redirects."""

import asyncio
import zlib
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

import orjson

from agents.web.services import Access
from core.errors import RefusalError
from core.text import storable

if TYPE_CHECKING:
    import httpx2

HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; CubePlex)", "Accept-Encoding": "gzip"}
GZIP = 16 + zlib.MAX_WBITS


class Limits(NamedTuple):
    seconds: float
    megabytes: int
    redirects: int = 0


class Fetched(NamedTuple):
    url: str  # After any redirects.
    status: int
    media_type: str
    charset: str
    body: bytes


def trouble(sentence: str) -> RefusalError:
    return RefusalError("service_failed", sentence, status=424)


async def fetch(
    method: str, url: str, private_hosts: list[str], limits: Limits, **request: Any
) -> Fetched:
    import httpx2  # A web process needs these only when an admin tests a service.

    from core import outbound

    host = urlsplit(url).netloc
    try:
        async with (
            asyncio.timeout(limits.seconds),
            outbound.client(private_hosts, headers=HEADERS, timeout=None) as client,
        ):
            return await _follow(client, client.build_request(method, url, **request), limits)
    except TimeoutError:
        raise trouble(f"{host} did not answer within {limits.seconds:g} seconds.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, zlib.error, UnicodeError) as error:
        cause = str(error)[:200] or "the connection broke"
        raise trouble(f"The request to {host} failed: {cause}") from None
    except RefusalError as refusal:
        raise RefusalError(refusal.code, refusal.message, status=424) from None


async def ask(access: Access, path: str, limits: Limits, **request: Any) -> tuple[int, Any]:
    """Post to a service, and return the status and the JSON, which is None if it sent none."""
    service = access.service
    headers = {"Authorization": f"Bearer {service.api_key}"} if service.api_key else {}
    url = service.base_url + path
    answer = await fetch("POST", url, access.private_hosts, limits, headers=headers, **request)
    try:
        return answer.status, orjson.loads(answer.body)
    except orjson.JSONDecodeError:
        return answer.status, None


def refusal_by(access: Access, status: int, body: Any) -> RefusalError:
    """Put a service's error into words, without the key, which some quote."""
    service, said = access.service, body
    for field in ("detail", "error", "message"):
        said = said.get(field, said) if isinstance(said, dict) else said
    name = service.get_api_display()
    if status == 401:
        return trouble(f"{name} refused the API key. A site admin can change it in Settings.")
    if status == 200 or not isinstance(said, str):
        return trouble(
            f"{service.base_url} answered with status {status}, and not as {name} does. "
            "A site admin can check the address in Settings."
        )
    said = said.replace(service.api_key, "[key]") if service.api_key else said
    return trouble(f"{name} answered with status {status}: {storable(said[:500])}")


async def _follow(
    client: "httpx2.AsyncClient", request: "httpx2.Request", limits: Limits
) -> Fetched:
    """Follow redirects here, since the client would read each one's body, however large."""
    for _ in range(limits.redirects + 1):
        async with aclosing(await client.send(request, stream=True)) as response:
            if response.next_request is None:
                media_type = response.headers.get("content-type", "").partition(";")[0]
                return Fetched(
                    str(response.url),
                    response.status_code,
                    media_type.strip().lower(),
                    response.charset_encoding or "",
                    await _body(response, limits.megabytes),
                )
            request = response.next_request
    if limits.redirects:
        raise trouble(f"The address redirects more than {limits.redirects} times.")
    raise trouble(f"The service redirects to {str(request.url)[:200]}. Set it up at that address.")


async def _body(response: "httpx2.Response", megabytes: int) -> bytes:
    """Unpack it here too, so that the limit holds however well it was packed."""
    body, limit = bytearray(), megabytes << 20
    packed = response.headers.get("content-encoding", "").lower() == "gzip"
    unpacker = zlib.decompressobj(GZIP)
    async for chunk in response.aiter_raw():
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if packed else chunk
        if max(len(body), response.num_bytes_downloaded) > limit:
            raise trouble(f"The answer is over {megabytes} MB, which is the limit.")
    return bytes(body)
