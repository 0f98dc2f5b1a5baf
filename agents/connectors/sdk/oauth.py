"""A member's OAuth sign-in. The SDK does the protocol, and keeps all its state in the database."""

from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from mcp.client.oauth import OAuthApp, RegisteredClient, ServerSettings, StoreKey, UserAuth

from agents.connectors.models import Connection, Connector, OAuthValue
from agents.connectors.routes import Route
from core import outbound
from core.database import database


def auth_for(route: Route, redirect_uri: str | None = None) -> UserAuth:
    connector, connection = route.connector, route.connection
    client = None
    if connector.client_id and connector.issuer:
        client = RegisteredClient(
            issuer=connector.issuer,
            client_id=connector.client_id,
            client_secret=connector.client_secret or None,
        )
    settings = ServerSettings(
        client=client,
        scopes=connector.scopes.split() or None,
        redirect_uri=redirect_uri,
        # Each connector has a redirect address and a store of its own, so a code that was meant
        # for one can never be sent to another's server.
        allow_fixed_redirect_uri=True,
        allow_insecure_http=route.is_private,
    )
    app = OAuthApp(
        "CubePlex",
        store=_Store(connection.pk),
        server_settings={connector.url: settings},
        http_client_factory=partial(outbound.client, route.private_hosts),
    )
    return app.auth(connector.url, user_id=str(connection.member_id))


async def begin(route: Route, redirect_uri: str) -> str:
    """Return the address at which the person signs in."""
    connector = route.connector
    if connector.client_id and not connector.issuer:
        connector.issuer = (await auth_for(route).discover()).authorization_server.issuer
        unpinned = Connector.objects.filter(pk=connector.pk, moved_at=connector.moved_at, issuer="")
        await database(unpinned.update, issuer=connector.issuer)
    auth = auth_for(route, redirect_uri)
    # It is bound to the person and not to a browser session, since the API can begin it too.
    return (await auth.start_authorization(session_id=auth.user_id)).url


async def finish(route: Route, callback_url: str) -> str:
    auth = auth_for(route)
    await auth.finish_authorization(callback_url, session_id=auth.user_id)
    return ""


async def revoke(route: Route, _: str) -> str:
    await auth_for(route).delete_tokens()
    return ""


class _Store:
    def __init__(self, connection: UUID) -> None:
        self._connection = connection
        self._values = OAuthValue.objects.filter(connection=connection)

    async def get(self, key: StoreKey, /) -> str | None:
        return await database(self._read, str(key))

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        return await database(self._swap, str(key), expected, value, ttl)

    def _read(self, key: str) -> str | None:
        current = self._values.filter(key=key).exclude(expires_at__lte=timezone.now())
        return current.values_list("value", flat=True).first() or None

    @transaction.atomic
    def _swap(self, key: str, expected: str | None, value: str | None, ttl: int | None) -> bool:
        """Equal values are encrypted differently, so they are compared here, under a lock."""
        connection = Connection.objects.select_for_update().only("pk").get(pk=self._connection)
        if self._read(key) != expected:
            return False
        now = timezone.now()
        (self._values.filter(key=key) | self._values.filter(expires_at__lte=now)).delete()
        if value is not None:
            expires_at = None if ttl is None else now + timedelta(seconds=ttl)
            self._values.create(connection=connection, key=key, value=value, expires_at=expires_at)
        return True
