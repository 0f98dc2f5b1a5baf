"""One open session with a connector, whose every failure is a `ConnectorError`."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp_types import (
    CONNECTION_CLOSED,
    METHOD_NOT_FOUND,
    PARSE_ERROR,
    CallToolResult,
    ContentBlock,
    Implementation,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from agents.connectors.models import Listed
from agents.connectors.routes import ConnectorError, Route
from agents.connectors.sdk.faults import causes, sentence
from agents.connectors.sdk.local import Local
from agents.connectors.sdk.mending import mend_listing
from agents.connectors.sdk.remote import Remote
from core.text import storable, storable_json
from providers.exchange import Result

OPEN_SECONDS, START_SECONDS = 20, 120  # A local command may first download its package.
PING_SECONDS, LIST_SECONDS, CALL_SECONDS = 5, 60, 300
MAX_TOOLS, MAX_CATALOGUE_BYTES, LONGEST_ERROR = 2000, 4 << 20, 1200
US = Implementation(name="CubePlex", version="1")


class Link:
    def __init__(self, route: Route) -> None:
        self._route, sandbox = route, route.sandbox
        self._wire = Local(sandbox, route.connector.command) if sandbox else Remote(route)
        self._patience = START_SECONDS if sandbox else OPEN_SECONDS
        self._client = Client(
            self._wire.transport(),
            client_info=US,
            cache=None,
            validate_tool_results=False,
            middleware=[mend_listing],
        )

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(self._patience):
                await stack.enter_async_context(self._client)
            yield

    async def answers(self) -> bool:
        if self._wire.ended:
            return False
        if (
            isinstance(self._wire, Local)
            or self._client.protocol_version in MODERN_PROTOCOL_VERSIONS
        ):
            return True  # There is no session that a server could have forgotten unnoticed.
        try:
            async with asyncio.timeout(PING_SECONDS):
                await self._client.session.send_ping()
        except Exception as error:
            return isinstance(error, MCPError) and error.code == METHOD_NOT_FOUND
        return True

    async def tools(self) -> list[Listed]:
        """Of two with one name, the first counts."""
        found: dict[str, Listed] = {}
        cursor, size = None, 0
        while self._client.server_capabilities.tools is not None:
            try:
                async with asyncio.timeout(LIST_SECONDS):
                    page = await self._client.list_tools(cursor=cursor)
            except Exception as error:
                raise self.explain(error) from None
            for tool in page.tools:
                listed = Listed(
                    name=tool.name,
                    description=tool.description or "",
                    schema=tool.input_schema,
                    read_only=bool(tool.annotations and tool.annotations.read_only_hint),
                )
                size += len(json.dumps(listed))
                found.setdefault(tool.name, storable_json(listed))
            if len(found) > MAX_TOOLS or size > MAX_CATALOGUE_BYTES:
                limits = f"{MAX_TOOLS:,} tools, or {MAX_CATALOGUE_BYTES >> 20} MB of descriptions"
                raise ConnectorError(f"It lists more than {limits}.")
            if not page.tools or page.next_cursor in (None, "", cursor):
                break
            cursor = page.next_cursor
        return sorted(found.values(), key=lambda tool: tool["name"])

    async def call(self, tool: str, arguments: dict[str, Any]) -> Result:
        self._wire.expect_call()
        try:
            async with asyncio.timeout(CALL_SECONDS):
                result = await self._client.call_tool(tool, arguments)
        except Exception as error:
            if not self._is_answer(error):
                raise self.explain(error, sent=not self._was_kept_back(error)) from None
            return Result(self._wire.redact(str(error)) or "It failed.", failed=True)
        return Result(self._wire.redact(_text(result)) or "[No output]", failed=result.is_error)

    def explain(self, error: BaseException, *, sent: bool = False) -> ConnectorError:
        rejected = self._wire.rejected or any(
            isinstance(each, AuthorizationRequiredError) for each in causes(error)
        )
        text = self._wire.redact(sentence(error, self._wire.trouble, quote=not sent))
        text = self._route.masked(text)[:LONGEST_ERROR]
        return ConnectorError(storable(text), sent=sent, rejected=rejected)

    def _is_answer(self, error: Exception) -> bool:
        """Whether it is the server's own word on this call, and no fault of the connection."""
        lost = isinstance(error, ConnectionClosedError | SessionNotFoundError)
        if not isinstance(error, MCPError) or lost or self._wire.trouble:
            return False
        return error.code not in (CONNECTION_CLOSED, PARSE_ERROR)  # The SDK makes these up.

    def _was_kept_back(self, error: Exception) -> bool:
        unsent = (httpx2.ConnectError, httpx2.ConnectTimeout, OAuthError, SessionNotFoundError)
        return self._wire.turned_away or any(isinstance(each, unsent) for each in causes(error))


def _text(result: CallToolResult) -> str:
    parts = [*map(_part, result.content)]
    if result.structured_content is not None and all(b.type != "text" for b in result.content):
        parts.append(json.dumps(result.structured_content, ensure_ascii=False))
    return "\n".join(parts).strip()


def _part(block: ContentBlock) -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"[{block.name}: {block.uri}]"
    if block.type == "resource":
        text = getattr(block.resource, "text", "[It is not text, so it cannot be shown.]")
        return f"[{block.resource.uri}]\n{text}"
    return f"[It returned {block.mime_type}, which cannot be shown.]"
