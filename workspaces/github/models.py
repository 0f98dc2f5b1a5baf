"""The repository on GitHub that a project is connected to."""

from urllib.parse import urlsplit
from uuid import UUID, uuid4

from django.db import models

from core.encryption import EncryptedTextField


class Repository(models.Model):
    """It is reached with a person's token, or as an App that is given one for an hour at a time."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    project = models.OneToOneField("workspaces.Project", models.CASCADE, related_name="repository")
    address = models.CharField(max_length=500, help_text="Its page: https://HOST/OWNER/NAME")
    base_branch = models.CharField(max_length=255)
    token = EncryptedTextField(blank=True)
    token_expires_at = models.DateTimeField(null=True, help_text="Only an App's.")
    app_id = models.CharField(max_length=100, blank=True)
    private_key = EncryptedTextField(blank=True)
    webhook_secret = EncryptedTextField(blank=True)
    heard_at = models.DateTimeField(null=True, help_text="When the last webhook came.")
    limited_until = models.DateTimeField(null=True, help_text="GitHub wants no call before this.")

    class Meta:
        verbose_name_plural = "repositories"

    def __str__(self) -> str:
        return self.address

    @property
    def workspace_id(self) -> UUID:
        return self.project.workspace_id

    @property
    def name(self) -> str:
        """OWNER/NAME"""
        return urlsplit(self.address).path.removeprefix("/")

    @property
    def git_url(self) -> str:
        return f"{self.address}.git"

    @property
    def api_url(self) -> str:
        scheme, host, *_ = urlsplit(self.address)
        hosted = host == "github.com" or host.endswith(".ghe.com")
        return f"https://api.{host}" if hosted else f"{scheme}://{host}/api/v3"

    @property
    def graphql_url(self) -> str:
        return f"{self.api_url.removesuffix('/v3')}/graphql"
