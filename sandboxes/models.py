"""The lists that say where sandboxes may connect. `network.rules` reads these tables by name."""

from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import models

from core.errors import RefusalError
from core.hosts import clean_pattern
from workspaces.models import Workspace


class AllowedHost(models.Model):
    """A host that a workspace's sandboxes may reach."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    host = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(name="host_once", fields=["workspace", "host"])]

    def __str__(self) -> str:
        return self.host


class AllowedPreset(models.Model):
    """A preset that a workspace has turned on."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    preset = models.CharField()

    class Meta:
        constraints = [models.UniqueConstraint(name="preset_once", fields=["workspace", "preset"])]

    def __str__(self) -> str:
        return self.preset


class PrivateHost(models.Model):
    """A host that the server may connect to for people, although its address is not public."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    host = models.CharField(
        max_length=300, unique=True, help_text="Such as git.example.com or 10.0.0.5:8443."
    )

    def __str__(self) -> str:
        return self.host

    def clean(self) -> None:
        try:
            self.host = clean_pattern(self.host)
        except RefusalError as refusal:
            raise ValidationError({"host": refusal.message}) from None

    @classmethod
    def patterns(cls) -> list[str]:
        return list(cls.objects.values_list("host", flat=True))


def private_hosts() -> list[str]:
    return list(PrivateHost.objects.order_by("host").values_list("host", flat=True))
