"""MCP's stdio transport, to a command that runs in a sandbox."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

from agents.connectors.sdk.remote import MAX_ANSWER_BYTES, TOO_LARGE
from conversations.background.logs import TERMINAL_CODES
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import EXIT_MARK

GONE = (OSError, anyio.BrokenResourceError, anyio.ClosedResourceError)


class Local:
    rejected = turned_away = False

    def __init__(self, sandbox: Sandbox, command: str) -> None:
        self._sandbox, self._command = sandbox, command
        self.redact = sandbox.redact
        self.ended, self.trouble = False, ""

    def expect_call(self) -> None:
        self.turned_away = self.ended

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        connection = await self._sandbox.converse(self._command)
        reader, writer = await asyncio.open_unix_connection(sock=connection, limit=MAX_ANSWER_BYTES)
        heard, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, said = anyio.create_memory_object_stream[SessionMessage]()
        pumps = [*map(asyncio.create_task, (self._read(reader, heard), _write(said, writer)))]
        try:
            with heard, incoming, outgoing, said:
                yield incoming, outgoing
        finally:
            for pump in pumps:
                pump.cancel()
            writer.transport.abort()

    async def _read(
        self,
        reader: asyncio.StreamReader,
        heard: MemoryObjectSendStream[SessionMessage | Exception],
    ) -> None:
        with heard, suppress(*GONE):
            try:
                while line := await reader.readline():
                    with suppress(ValueError):  # Many servers also print banners and logs here.
                        if line.startswith(EXIT_MARK):
                            self.trouble = _last_words(line.removeprefix(EXIT_MARK))
                            break
                        message = jsonrpc_message_adapter.validate_json(line, by_name=False)
                        await heard.send(SessionMessage(message))
            except ValueError:
                self.trouble = TOO_LARGE
            finally:
                self.ended = True


async def _write(
    said: MemoryObjectReceiveStream[SessionMessage], writer: asyncio.StreamWriter
) -> None:
    with suppress(*GONE):
        async for each in said:
            line = each.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n"
            if not writer.is_closing():
                writer.write(line.encode())
                with suppress(OSError):  # The reader finds out why.
                    await writer.drain()


def _last_words(report: bytes) -> str:
    code, _, errors = report.decode(errors="replace").partition(" ")
    tail = TERMINAL_CODES.sub("", str(json.loads(errors))).strip()
    return f"Its command ended with exit code {int(code)}.\n{tail}".strip()
