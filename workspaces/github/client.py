"""Calls GitHub's REST and GraphQL APIs for one repository, within its rate limits."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils import timezone

from core.database import database
from core.errors import RefusalError
from workspaces.github.answers import NOT_GITHUB, GitHubError, content, seconds_to_wait
from workspaces.github.models import Repository

if TYPE_CHECKING:
    from httpx2 import Response

HEADERS = {"Accept": "application/vnd.github+json", "User-Agent": "CubePlex"}
CALL_SECONDS = 15
PATIENCE = 3  # A rate limit that ends within so many seconds is waited out, once.
MAX_BYTES = 20 << 20
TOKEN_MARGIN = timedelta(minutes=20)  # Enough for the longest clone.
PERMISSIONS = {"contents": "write", "pull_requests": "write"}


class GitAccess(NamedTuple):
    url: str
    token: str


async def git_access(repository: Repository, private_hosts: list[str]) -> GitAccess:
    """Return what Git needs to clone, fetch and push, or raise `RefusalError`."""
    return GitAccess(repository.git_url, await GitHub(repository, private_hosts).token())


class GitHub:
    """Every failure is a `GitHubError`. Paths are those under /repos/OWNER/NAME."""

    def __init__(self, repository: Repository, private_hosts: list[str]) -> None:
        self.repository, self._private_hosts = repository, private_hosts
        self._root = f"{repository.api_url}/repos/{repository.name}"

    async def rest(self, method: str, path: str = "", **request: Any) -> Any:
        return content(await self._call(method, self._root + path, **request))

    async def if_changed(self, path: str, etag: str) -> tuple[Any, str] | None:
        """Return a thing and its new tag. Asking costs none of the limit if it is unchanged."""
        unless = {"If-None-Match": etag} if etag else {}
        response = await self._call("GET", self._root + path, headers=unless)
        if response.status_code == 304:
            return None
        return content(response), response.headers.get("etag", "")

    async def each(self, path: str, **query: str) -> AsyncIterator[Any]:
        """Yield a list's items, reading a page only when it is reached."""
        response = await self._call("GET", self._root + path, params=query | {"per_page": 100})
        while True:
            for item in content(response):
                yield item
            if not (following := response.links.get("next", {}).get("url")):
                return
            if not following.startswith(f"{self.repository.api_url}/"):
                raise GitHubError(NOT_GITHUB)  # The token goes to no other server.
            response = await self._call("GET", following)

    async def graphql(self, query: str, **variables: str) -> Any:
        body = {"query": query, "variables": variables}
        return content(await self._call("POST", self.repository.graphql_url, json=body))["data"]

    async def token(self) -> str:
        expiry = self.repository.token_expires_at
        if self.repository.app_id and not (expiry and expiry > timezone.now() + TOKEN_MARGIN):
            await self._renew_token()
        return self.repository.token

    async def _renew_token(self) -> None:
        """Ask, as the App, for a token that reaches this repository and no other."""
        repository = self.repository
        proof = await asyncio.to_thread(_proof, repository)  # Checking an RSA key is slow.
        found = await self._send("GET", f"{self._root}/installation", proof)
        if found.status_code == 404:
            raise GitHubError(f"App {repository.app_id} is not installed on {repository.name}.")
        scope = {"repositories": [repository.name.partition("/")[2]], "permissions": PERMISSIONS}
        try:
            url = f"{repository.api_url}/app/installations/{int(content(found)['id'])}"
            given = content(await self._send("POST", f"{url}/access_tokens", proof, json=scope))
            token, expiry = str(given["token"]), datetime.fromisoformat(given["expires_at"])
        except (KeyError, TypeError, ValueError):
            raise GitHubError(NOT_GITHUB) from None
        await self._note(token=token, token_expires_at=expiry)

    async def _call(self, method: str, url: str, **request: Any) -> "Response":
        response = await self._send(method, url, await self.token(), **request)
        if response.status_code == 401 and self.repository.app_id:  # It was revoked early.
            await self._renew_token()
            return await self._send(method, url, self.repository.token, **request)
        return response

    async def _send(self, method: str, url: str, bearer: str, **request: Any) -> "Response":
        for _ in range(2):
            if (left := self._seconds_limited()) > PATIENCE:
                break
            await asyncio.sleep(left)
            response = await self._exchange(method, url, bearer, **request)
            if (wait := seconds_to_wait(response)) is None:
                return response
            await self._note(limited_until=timezone.now() + timedelta(seconds=wait))
        minutes = max(math.ceil(self._seconds_limited() / 60), 1)
        sentence = f"GitHub's rate limit is used up. Try again in {minutes} min."
        raise GitHubError(sentence, code="github_rate_limit")

    async def _exchange(self, method: str, url: str, bearer: str, **request: Any) -> "Response":
        import httpx2

        from core import outbound

        # A renamed repository redirects. httpx keeps the token from any other origin.
        options = {"follow_redirects": True, "timeout": None}
        headers = HEADERS | {"Authorization": f"Bearer {bearer}"}
        try:
            async with (
                asyncio.timeout(CALL_SECONDS),
                outbound.client(self._private_hosts, headers=headers, **options) as http,
                http.stream(method, url, **request) as answer,
            ):
                body = bytearray()
                async for more in answer.aiter_bytes():
                    body += more
                    if len(body) > MAX_BYTES:
                        raise GitHubError(NOT_GITHUB)
        except RefusalError as refusal:
            raise GitHubError(refusal.message, code=refusal.code) from None
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            cause = "its certificate is not trusted" if "CERTIFICATE" in str(error) else "no answer"
            raise GitHubError(f"{self.repository.api_url} cannot be reached: {cause}.") from None
        answer.headers.pop("content-encoding", None)
        return httpx2.Response(answer.status_code, headers=answer.headers, content=bytes(body))

    def _seconds_limited(self) -> float:
        until = self.repository.limited_until
        return max((until - timezone.now()).total_seconds(), 0) if until else 0

    async def _note(self, **fields: Any) -> None:
        """Tell every process, unless the repository now has other credentials."""
        repository = self.repository
        for name, value in fields.items():
            setattr(repository, name, value)
        if not repository._state.adding:
            same = Repository.objects.filter(pk=repository.pk, app_id=repository.app_id)
            await database(same.update, **fields)


def _proof(repository: Repository) -> str:
    import jwt

    now = int(time.time())  # GitHub allows ten minutes, by a clock that may differ from ours.
    claims = {"iat": now - 60, "exp": now + 480, "iss": repository.app_id}
    try:
        return jwt.encode(claims, jwt.Key.load(repository.private_key, "RS256"), "RS256")
    except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
        sentence = "That is not an App's private key. Paste the whole .pem file."
        raise RefusalError("invalid", sentence) from None
