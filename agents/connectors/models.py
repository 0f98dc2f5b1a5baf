"""A workspace's connectors, and what is known of each under one credential."""

import json
from typing import Any
from uuid import uuid4

from django.db import models
from django.utils import timezone
from typing_extensions import TypedDict

from core.encryption import EncryptedTextField
from workspaces.models import Member, Project, Workspace


class Listed(TypedDict):
    """A tool as its server describes it."""

    name: str
    description: str
    schema: dict[str, Any]
    read_only: bool


class ConnectorAuth(models.TextChoices):
    NONE = "none"
    SHARED_KEY = "shared_key"
    PERSONAL_KEY = "personal_key"
    OAUTH = "oauth"


class ConnectorStatus(models.TextChoices):
    CHECKING = "checking"
    READY = "ready"
    FAILING = "failing"
    UNCONNECTED = "unconnected"  # The person has yet to give a credential, or must give it again.
    OFF = "off"


class Connector(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    name = models.CharField(max_length=40)
    slug = models.CharField(help_text="Its tools' names begin with this.")
    description = models.CharField(max_length=200, blank=True)
    enabled = models.BooleanField(default=True)
    url = EncryptedTextField(blank=True)  # Some services put the key in the address.
    auth = models.CharField(choices=ConnectorAuth, default=ConnectorAuth.NONE)
    header = models.CharField(max_length=100, blank=True)
    key = EncryptedTextField(blank=True)
    client_id = models.CharField(max_length=500, blank=True)
    client_secret = EncryptedTextField(blank=True)
    scopes = models.CharField(max_length=1000, blank=True)
    issuer = models.TextField(blank=True, help_text="The only server that gets the client secret.")
    command = models.TextField(blank=True)
    project = models.ForeignKey(
        Project, models.SET_NULL, null=True, related_name="+", help_text="Where it is checked."
    )
    created_at = models.DateTimeField(default=timezone.now)
    moved_at = models.DateTimeField(
        default=timezone.now, help_text="When its tools' names last came to mean something else."
    )

    class Meta:
        constraints = [models.UniqueConstraint(name="slug_once", fields=["workspace", "slug"])]

    def __str__(self) -> str:
        return self.name

    @property
    def personal(self) -> bool:
        return self.auth in (ConnectorAuth.PERSONAL_KEY, ConnectorAuth.OAUTH)


class Connection(models.Model):
    """A connector as everyone reaches it, or as one member does with their own credential."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    connector = models.ForeignKey(Connector, models.CASCADE, db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    key = EncryptedTextField(blank=True)
    status = models.CharField(choices=ConnectorStatus, default=ConnectorStatus.CHECKING)
    # Text, because jsonb would reorder a schema's properties.
    catalogue = models.TextField(default="[]", help_text="Its tools, when it last answered.")
    tool_count = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    error_at = models.DateTimeField(null=True)
    checked_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="connected_once", fields=["connector", "member"]),
            models.UniqueConstraint(
                name="shared_once", fields=["connector"], condition=models.Q(member=None)
            ),
        ]

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def tools(self) -> list[Listed]:
        listed: list[Listed] = json.loads(self.catalogue)
        return listed


class OAuthValue(models.Model):
    """What the SDK keeps for a member: tokens, a registration, or a sign-in under way."""

    connection = models.ForeignKey(Connection, models.CASCADE, db_index=False)
    key = models.CharField()
    value = EncryptedTextField()
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="value_once", fields=["connection", "key"])]

    def __str__(self) -> str:
        return self.key
