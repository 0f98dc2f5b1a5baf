"""What a member does with their own credential for a connector. A worker talks to its server."""

import asyncio
from contextlib import suppress
from typing import Any, Literal

from django.db import transaction
from django.utils import timezone

from agents.connectors import sessions
from agents.connectors.models import Connection, Connector, ConnectorAuth, ConnectorStatus
from agents.connectors.routes import Route, route_to
from core import jobs
from core.api import NOT_FOUND
from core.database import database
from core.errors import RefusalError
from core.text import storable
from workspaces import audit
from workspaces.models import AuditAction, Member

Step = Literal["begin", "finish", "revoke"]
SECONDS: dict[Step, int] = {"begin": 25, "finish": 35, "revoke": 5}


@transaction.atomic
def give_key(*, connector: Connector, member: Member, key: str) -> None:
    connection = _own(connector, member, ConnectorAuth.PERSONAL_KEY)
    _connected(connection, member, key=key)


def begin_sign_in(*, connector: Connector, member: Member, redirect_uri: str) -> str:
    """Return the address to send the person to. A credential that they have stays until then."""
    with transaction.atomic():
        connection = _own(connector, member, ConnectorAuth.OAUTH)
    return _ask("begin", connection, redirect_uri)


def finish_sign_in(*, connector: Connector, member: Member, callback_url: str) -> None:
    """A failure becomes the connection's last error."""
    if not (connection := Connection.objects.filter(connector=connector, member=member).first()):
        return
    try:
        _ask("finish", connection, callback_url)
    except RefusalError as refusal:
        row = Connection.objects.filter(pk=connection.pk)
        row.update(error=refusal.message, error_at=timezone.now())
    else:
        with transaction.atomic():
            _connected(connection, member)


def disconnect(*, connector: Connector, member: Member) -> None:
    for connection in Connection.objects.filter(connector=connector, member=member):
        if connector.auth == ConnectorAuth.OAUTH:
            with suppress(RefusalError):  # Forgetting the tokens must not depend on their server.
                _ask("revoke", connection, "")
        with transaction.atomic():
            _record(connection, member, "removed")
            connection.delete()


async def take_step(step: Step, connection_id: str, address: str) -> dict[str, str]:
    """The worker's half of `_ask`."""
    await sessions.load_sdk()
    from agents.connectors.sdk import faults, oauth

    route = None
    try:
        route = await database(_route, connection_id)
        async with asyncio.timeout(SECONDS[step]):
            work = {"begin": oauth.begin, "finish": oauth.finish, "revoke": oauth.revoke}[step]
            return {"value": await work(route, address)}
    except Exception as error:
        sentence = storable(faults.sentence(error))
        return {"error": route.masked(sentence) if route else sentence}


def _route(connection_id: str) -> Route:
    found = Connection.objects.select_related("connector").filter(pk=connection_id).first()
    if found is None or found.connector.auth != ConnectorAuth.OAUTH:
        raise NOT_FOUND.again()
    return route_to(found)


def _ask(step: Step, connection: Connection, address: str) -> str:
    timeout = SECONDS[step] + 5
    answer = jobs.ask("agents.sign_in", step, str(connection.pk), address, timeout=timeout)
    if "error" in answer:
        raise RefusalError("sign_in_failed", answer["error"], status=502)
    return str(answer["value"])


def _own(connector: Connector, member: Member, auth: ConnectorAuth) -> Connection:
    """The lock keeps a credential for one address from outliving a move to another."""
    same = Connector.objects.filter(pk=connector.pk, moved_at=connector.moved_at, auth=auth)
    if not same.select_for_update(no_key=True).exists():
        way = "OAuth" if auth == ConnectorAuth.OAUTH else "a key for each person"
        raise RefusalError("wrong_auth", f"{connector.name} does not use {way}.", status=409)
    waiting = {"status": ConnectorStatus.UNCONNECTED, "due_at": None}
    return Connection.objects.get_or_create(connector=connector, member=member, defaults=waiting)[0]


def _connected(connection: Connection, member: Member, **fields: Any) -> None:
    """It may be another account than before, so the old catalogue goes."""
    fields |= {"catalogue": "[]", "tool_count": 0, "error": "", "error_at": None}
    row = Connection.objects.filter(pk=connection.pk)
    if row.update(status=ConnectorStatus.CHECKING, due_at=timezone.now(), **fields):
        _record(connection, member, "added")


def _record(connection: Connection, member: Member, change: str) -> None:
    audit.record(
        AuditAction.SETTINGS_CHANGED,
        by=member.user,
        workspace_id=member.workspace_id,
        target=connection,
        change=change,
        name=f"Own credential for {connection.connector.name}",
    )
