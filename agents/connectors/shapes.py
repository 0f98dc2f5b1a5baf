"""What the API takes and shows of a connector. Secrets go in and never come out."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from rest_framework import serializers
from typing_extensions import TypedDict

from agents.connectors.models import Connection, Connector, ConnectorAuth, ConnectorStatus
from core.hosts import destination

PRINTABLE = {"invalid": "Use only plain letters, digits and punctuation, on one line."}
RESERVED = re.compile(r"host|accept.*|content-.*|connection|transfer-encoding|mcp-.*", re.I)


def _text(longest: int, about: str = "") -> serializers.CharField:
    return serializers.CharField(
        max_length=longest, required=False, allow_blank=True, help_text=about or None
    )


def _ascii(longest: int, about: str, pattern: str = r"[ -~]*") -> serializers.CharField:
    options: dict[str, Any] = {"required": False, "allow_blank": True, "error_messages": PRINTABLE}
    return serializers.RegexField(rf"^{pattern}$", max_length=longest, help_text=about, **options)


class ConnectorSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=40)
    description = _text(200, "Tells the agent what it is for.")
    enabled = serializers.BooleanField(required=False)
    url = _text(2000, "Of a server that speaks streamable HTTP.")
    auth = serializers.ChoiceField(ConnectorAuth.choices, required=False)
    key = _ascii(8000, "For `shared_key`.")
    header = _ascii(
        100, "Carries the bare key, in place of `Authorization: Bearer`.", r"[A-Za-z0-9_-]*"
    )
    client_id = _ascii(500, "For OAuth without dynamic registration.")
    client_secret = _ascii(2000, "Goes with `client_id`.")
    scopes = _ascii(1000, "Separated by spaces. By default, those that the server asks for.")
    command = _text(4000, "A bash command that serves MCP on stdio, in the sandbox.")
    project = serializers.UUIDField(
        required=False, allow_null=True, help_text="Where a command's tools are listed."
    )

    def validate_url(self, url: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(url)
            plain = "@" not in parts.netloc and not re.search(r"[\s\\#]", url) and url.isprintable()
            if not url or (parts.scheme in ("http", "https") and plain and destination(url)):
                return url
        sentence = "Give an address such as https://example.com/mcp, with no user name or password."
        raise serializers.ValidationError(sentence)

    def validate_command(self, command: str) -> str:
        if re.match(r'\{\s*"|"mcpServers"', command):
            sentence = "That is JSON. Give its command and args as one line, such as npx -y NAME."
            raise serializers.ValidationError(sentence)
        return command

    def validate_header(self, header: str) -> str:
        if RESERVED.fullmatch(header):
            raise serializers.ValidationError("The protocol itself uses that header.")
        return header


class ConnectorKeySerializer(serializers.Serializer[Any]):
    key = serializers.RegexField(r"^[ -~]+$", max_length=8000, error_messages=PRINTABLE)


class ConnectorSettings(TypedDict):
    url: str
    header: str
    has_key: bool
    client_id: str
    has_client_secret: bool
    scopes: str
    redirect_uri: str
    command: str
    project: UUID | None


class ConnectorState(TypedDict):
    """As the person who asks reaches it. `host` is empty for a local command.

    `error` is the last one, and stays after a recovery. Only admins get `settings`.
    """

    id: UUID
    name: str
    description: str
    enabled: bool
    host: str
    auth: ConnectorAuth
    status: ConnectorStatus
    tool_count: int
    error: str
    error_at: datetime | None
    checked_at: datetime | None
    settings: ConnectorSettings | None


class ConnectorTool(TypedDict):
    """`alias` is its name for the model."""

    name: str
    alias: str
    description: str
    read_only: bool


class ConnectorTools(TypedDict):
    results: list[ConnectorTool]
    next: None


class ConnectorStates(TypedDict):
    results: list[ConnectorState]
    next: None


class SignIn(TypedDict):
    """Open `url` in a browser that is signed in to CubePlex as the same person."""

    url: str


def state_of(
    connector: Connector, connection: Connection | None, settings: ConnectorSettings | None
) -> ConnectorState:
    known = connection or Connection(status=ConnectorStatus.UNCONNECTED)
    return {
        "id": connector.pk,
        "name": connector.name,
        "description": connector.description,
        "enabled": connector.enabled,
        "host": str(destination(connector.url)) if connector.url else "",
        "auth": ConnectorAuth(connector.auth),
        "status": ConnectorStatus(known.status) if connector.enabled else ConnectorStatus.OFF,
        "tool_count": known.tool_count,
        "error": known.error,
        "error_at": known.error_at,
        "checked_at": known.checked_at,
        "settings": settings,
    }


def settings_of(connector: Connector, redirect_uri: str) -> ConnectorSettings:
    return {
        "url": connector.url,
        "header": connector.header,
        "has_key": bool(connector.key),
        "client_id": connector.client_id,
        "has_client_secret": bool(connector.client_secret),
        "scopes": connector.scopes,
        "redirect_uri": redirect_uri,
        "command": connector.command,
        "project": connector.project_id,
    }
