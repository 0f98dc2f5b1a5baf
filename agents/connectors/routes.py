"""All that a worker needs to reach a connector, read from the database at one time."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from agents.connectors.models import Connection, Connector, ConnectorAuth
from core.hosts import destination
from sandboxes.client import SHORTEST_SECRET, Sandbox
from sandboxes.models import private_hosts


class ConnectorError(Exception):
    """A sentence on why a connector could not be used. It holds no secret."""

    def __init__(self, message: str, *, sent: bool = False, rejected: bool = False) -> None:
        super().__init__(message)
        self.sent = sent  # The call may have taken effect.
        self.rejected = rejected  # The credential is no good.


@dataclass(frozen=True)
class Route:
    connection: Connection
    private_hosts: list[str]
    sandbox: Sandbox | None = None  # Where a local command runs.

    @property
    def connector(self) -> Connector:
        return self.connection.connector

    @property
    def key(self) -> str:
        shared = self.connector.auth == ConnectorAuth.SHARED_KEY
        return self.connector.key if shared else self.connection.key

    @property
    def is_private(self) -> bool:
        """Whether a site admin has vouched for its host, which may then do without HTTPS."""
        return destination(self.connector.url).is_in(self.private_hosts)

    @property
    def identity(self) -> Hashable:
        """Equal only while a session that was opened by this route may still be used."""
        connector, sandbox = self.connector, self.sandbox
        place = sandbox and (sandbox, *sorted(sandbox.variables.items()))
        credential = (self.key, connector.header, connector.client_secret, connector.scopes)
        return self.connection.pk, connector.moved_at, credential, place, *self.private_hosts

    def masked(self, error: str) -> str:
        """Every member reads an error, and some services put the key in the address."""
        address = urlsplit(self.connector.url)
        for part in (address.path.strip("/"), address.query):
            if len(part) >= SHORTEST_SECRET:
                error = error.replace(part, "…")
        return error

    def within(self, sandbox: Sandbox) -> "Route":
        return replace(self, sandbox=sandbox) if self.connector.command else self


def route_to(connection: Connection) -> Route:
    return Route(connection, private_hosts())
