"""Reads where a sandbox may connect straight from PostgreSQL, so no copy can be out of date."""

import asyncio
from typing import TYPE_CHECKING, Any, NamedTuple

from core import home
from core.errors import RefusalError
from core.hosts import Destination
from sandboxes.network.presets import PRESETS

if TYPE_CHECKING:
    from psycopg import AsyncConnection

# The tables of `sandboxes.models`. The host does without Django, which would triple its memory.
QUERY = """
SELECT ARRAY(SELECT host::text FROM sandboxes_allowedhost WHERE workspace_id = %(workspace)s),
       ARRAY(SELECT preset::text FROM sandboxes_allowedpreset WHERE workspace_id = %(workspace)s),
       ARRAY(SELECT host::text FROM sandboxes_privatehost)
"""
QUERY_SECONDS = 5


class Rules(NamedTuple):
    allowed: list[str]
    private_hosts: list[str]

    def require_allowed(self, wanted: Destination) -> None:
        if wanted.is_in(self.allowed):
            return
        presets = (preset.name for preset in PRESETS.values() if wanted.is_in(preset.hosts))
        remedy = next((f'turn on "{name}"' for name in presets), f"add {wanted.host}")
        message = (
            f"Blocked {wanted}: it is not on this workspace's allow-list. "
            f"A workspace admin can {remedy} in Settings > Network."
        )
        raise RefusalError("not_allowed", message, status=403)


class Rulebook:
    """It connects when a sandbox first uses the network."""

    def __init__(self) -> None:
        self._connection: AsyncConnection[Any] | None = None
        self._lock = asyncio.Lock()

    async def read(self, workspace: str) -> Rules:
        import psycopg

        async with self._lock:
            for _ in range(2):  # The first try may only find that the database has restarted.
                try:
                    async with asyncio.timeout(QUERY_SECONDS):
                        self._connection = self._connection or (
                            await psycopg.AsyncConnection.connect(
                                home.DATABASE_URL, autocommit=True
                            )
                        )
                        return await _read(self._connection, workspace)
                except (psycopg.Error, TimeoutError):
                    if self._connection:
                        await self._connection.close()
                    self._connection = None
        message = "The allow-list cannot be read, as the database is not answering. Try again."
        raise RefusalError("unavailable", message, status=503)


async def _read(connection: "AsyncConnection[Any]", workspace: str) -> Rules:
    cursor = await connection.execute(QUERY, {"workspace": workspace or None})
    ((hosts, presets, private_hosts),) = await cursor.fetchall()
    hosts += [host for id in presets if id in PRESETS for host in PRESETS[id].hosts]
    return Rules(hosts, private_hosts)
