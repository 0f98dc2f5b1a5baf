"""Keeps each connection's status and catalogue up to date, in the background of a worker."""

import asyncio
import json
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from agents.connectors import sessions
from agents.connectors.models import Connection, ConnectorStatus, Listed
from agents.connectors.routes import ConnectorError, Route, route_to
from core.background import Background
from core.database import database
from core.errors import RefusalError
from sandboxes.opening import project_sandbox, sandbox_for
from sandboxes.supervisor.protocol import RefusedError
from workspaces.revisions import revise

AT_ONCE = 50
LEASE = timedelta(minutes=5)
# By whether the connection is personal. A local command is checked only on request.
WHEN_READY = {False: timedelta(minutes=15), True: timedelta(hours=6)}
WHEN_FAILING = {False: timedelta(minutes=1), True: timedelta(minutes=15)}


class Checker:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._checks: set[asyncio.Task[None]] = set()

    async def look(self) -> None:
        for route in await database(_claim, AT_ONCE - len(self._checks)):
            task = self._background.start(_check(route))
            self._checks.add(task)
            task.add_done_callback(self._checks.discard)


def note_call(connection: Connection, error: ConnectorError | None) -> None:
    """A call went otherwise than the status says, so have that checked."""
    if connection.connector.command:  # It speaks of one sandbox, which others may not see.
        return
    now = timezone.now()
    fields = {"error": str(error), "error_at": now} if error else {}
    Connection.objects.filter(pk=connection.pk).update(due_at=now, **fields)


def _claim(most: int) -> list[Route]:
    now = timezone.now()
    due = Connection.objects.filter(due_at__lte=now, connector__enabled=True)
    routes: list[Route] = []
    for pk in due.order_by("due_at").values_list("pk", flat=True)[:most]:
        if Connection.objects.filter(pk=pk, due_at__lte=now).update(due_at=now + LEASE):
            claimed = Connection.objects.filter(pk=pk, due_at=now + LEASE)
            routes += map(_placed, claimed.select_related("connector__workspace"))
    return routes


def _placed(connection: Connection) -> Route:
    connector = connection.connector
    if (project := connector.project) and not project.deleted_at:
        return route_to(connection).within(project_sandbox(project))
    return route_to(connection).within(sandbox_for(connection.pk, connector.workspace))


async def _check(route: Route) -> None:
    outcome: list[Listed] | ConnectorError
    try:
        async with sessions.using(route) as link:
            outcome = await link.tools()
    except ConnectorError as error:
        outcome = error
    if route.sandbox and route.sandbox.key == str(route.connection.pk):
        with suppress(RefusalError, RefusedError):
            await route.sandbox.erase(keep=[])
    await database(_store, route.connection, outcome)


@transaction.atomic
def _store(connection: Connection, outcome: list[Listed] | ConnectorError) -> None:
    """A failure keeps the catalogue, so that the prompt does not change with an outage."""
    now, connector = timezone.now(), connection.connector
    # Whatever changed it meanwhile also moved `due_at`, and this result is then out of date.
    row = Connection.objects.filter(pk=connection.pk, due_at=connection.due_at)

    def due(after: dict[bool, timedelta]) -> datetime | None:
        return None if connector.command else now + after[connector.personal]

    if isinstance(outcome, ConnectorError):
        lapsed = outcome.rejected and connector.personal
        row.update(
            status=ConnectorStatus.UNCONNECTED if lapsed else ConnectorStatus.FAILING,
            error=str(outcome),
            error_at=now,
            checked_at=now,
            due_at=None if lapsed else due(WHEN_FAILING),
        )
        return
    catalogue = json.dumps(outcome)
    if catalogue != connection.catalogue and not connector.personal:
        revise(connector.workspace_id)  # First, as an admin's edit locks the rows in this order.
    row.update(
        status=ConnectorStatus.READY,
        catalogue=catalogue,
        tool_count=len(outcome),
        checked_at=now,
        due_at=due(WHEN_READY),
    )
