"""How a workspace's admins add, change and remove connectors."""

from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.connectors.access import connections_of
from agents.connectors.models import Connection, Connector, ConnectorAuth, ConnectorStatus
from agents.connectors.names import slug_of
from core.api import NOT_FOUND
from core.errors import RefusalError
from core.hosts import destination, resolve
from sandboxes.models import private_hosts
from workspaces.audit import auditing
from workspaces.models import User, Workspace
from workspaces.revisions import revise

MAX_CONNECTORS = 50
# A change to one of these makes it another server, which must not get the old one's credentials.
TARGET = ("url", "command", "auth", "client_id")
KEPT_BY = {
    "key": [ConnectorAuth.SHARED_KEY],
    "header": [ConnectorAuth.SHARED_KEY, ConnectorAuth.PERSONAL_KEY],
    **{field: [ConnectorAuth.OAUTH] for field in ("client_id", "client_secret", "scopes")},
}


def add_connector(*, workspace: Workspace, by: User, **fields: Any) -> Connector:
    connector = Connector(workspace=workspace, **fields)
    _check_address(connector.url)
    with transaction.atomic():
        revise(workspace.pk)  # It also locks the workspace, for the count and the name.
        if Connector.objects.filter(workspace=workspace).count() >= MAX_CONNECTORS:
            sentence = f"A workspace holds {MAX_CONNECTORS} connectors. Remove one first."
            raise RefusalError("too_many", sentence, status=409)
        with auditing(_audited(connector), by=by):
            _save(connector)
        _start_afresh(connector)
    return connector


def edit_connector(*, connector: Connector, by: User, **fields: Any) -> Connector:
    if fields.get("url", connector.url) != connector.url:
        _check_address(fields["url"])
    with transaction.atomic():
        revise(connector.workspace_id)
        with auditing(_audited(connector), by=by):
            if (fresh := Connector.objects.filter(pk=connector.pk).first()) is None:
                raise NOT_FOUND.again()
            changed = {name for name, value in fields.items() if value != getattr(fresh, name)}
            if moved := changed.intersection(TARGET):
                fresh.key = fresh.client_secret = fresh.issuer = ""
            for name, value in fields.items():
                setattr(fresh, name, value)
            if moved or slug_of(fresh.name) != fresh.slug:
                fresh.moved_at = timezone.now()
            _save(fresh)
        if moved:
            _start_afresh(fresh)
        elif changed - {"name", "description"}:
            _check_soon(Connection.objects.filter(connector=fresh))
    return fresh


@transaction.atomic
def remove_connector(*, connector: Connector, by: User) -> None:
    revise(connector.workspace_id)
    with auditing(_audited(connector), by=by):
        Connector.objects.filter(pk=connector.pk).delete()


def check_connector(*, connector: Connector, by: User) -> None:
    """Have a worker list its tools again, with the credential that this person would use."""
    theirs = connections_of(by.pk, connector.workspace_id).filter(connector=connector)
    _check_soon(theirs.exclude(status=ConnectorStatus.CHECKING))


def _check_soon(connections: QuerySet[Connection]) -> None:
    connected = connections.exclude(status=ConnectorStatus.UNCONNECTED)
    connected.update(status=ConnectorStatus.CHECKING, due_at=timezone.now())


def _start_afresh(connector: Connector) -> None:
    Connection.objects.filter(connector=connector).delete()
    if not connector.personal:
        Connection.objects.create(connector=connector)


def _audited(connector: Connector) -> QuerySet[Connector]:
    return Connector.objects.filter(pk=connector.pk).defer("slug", "moved_at", "issuer")


def _save(connector: Connector) -> None:
    if bool(connector.url) == bool(connector.command):
        raise RefusalError("invalid", "Give either a `url` or a `command`.")
    if connector.command and connector.auth != ConnectorAuth.NONE:
        sentence = "A local command takes no credential. It gets its project's secret variables."
        raise RefusalError("invalid", sentence)
    for field, ways in KEPT_BY.items():
        if connector.auth not in ways:
            setattr(connector, field, "")
    if connector.auth == ConnectorAuth.SHARED_KEY and not connector.key:
        raise RefusalError("invalid", "Give the key. A saved one is never sent to a new address.")
    if connector.client_secret and not connector.client_id:
        raise RefusalError("invalid", "A client secret needs its client ID.")
    if connector.url:
        connector.project = None
    connector.slug = slug_of(connector.name)
    others = Connector.objects.filter(workspace=connector.workspace_id).exclude(pk=connector.pk)
    if twin := others.filter(slug__iexact=connector.slug).first():
        sentence = f"That name is too like “{twin.name}”. The agent could not tell them apart."
        raise RefusalError("name_taken", sentence, status=409)
    connector.save()


def _check_address(url: str) -> None:
    """This only tells the admin at once: every connection is checked again as it is made."""
    try:
        if url:
            async_to_sync(resolve)(destination(url), private_hosts())
    except RefusalError as refusal:
        if refusal.code == "private_address":
            raise RefusalError(refusal.code, refusal.message) from None
