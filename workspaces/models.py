"""People, their workspaces and projects, and the tokens that programs act through."""

from uuid import uuid4

import orjson
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from core.encryption import EncryptedTextField
from workspaces.github import models as github  # noqa: F401
from workspaces.skills import models as skills  # noqa: F401  (Django finds models from here.)


class Permissions(models.TextChoices):
    """How freely the agent may act, from least to most."""

    READ_ONLY = "read_only", "Read only"
    ASK = "ask"
    AUTO = "auto"


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    site_admin = models.BooleanField(default=False)
    is_active = models.BooleanField("active", default=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    time_zone_chosen = models.BooleanField(default=False, help_text="Or the web app sets it.")
    show_tokens = models.BooleanField(default=True)
    enter_steers = models.BooleanField(default=False)
    service_of = models.ForeignKey(
        "Workspace",
        models.CASCADE,
        null=True,
        editable=False,
        related_name="services",
        help_text="Set if this is no person, but whom that workspace's service tokens act as.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name = "person"
        verbose_name_plural = "people"
        constraints = [
            models.CheckConstraint(
                name="email_in_lower_case", condition=models.Q(email=Lower("email"))
            ),
            models.CheckConstraint(
                name="plain_services",
                condition=models.Q(service_of=None)
                | models.Q(site_admin=False, password__startswith="!"),
                violation_error_message="A service cannot have a password or be a site admin.",
            ),
        ]

    def clean(self) -> None:
        self.email = self.email.lower()

    # Django admin's questions all have one answer: it is for site admins.
    @property
    def is_staff(self) -> bool:
        return self.is_active and self.site_admin

    def has_perm(self, *_: object) -> bool:
        return self.is_staff

    def has_module_perms(self, *_: object) -> bool:
        return self.is_staff


class Workspace(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=100)
    max_permissions = models.CharField(choices=Permissions, default=Permissions.AUTO)
    revision = models.UUIDField(default=uuid4, editable=False)
    has_webhooks = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def allowed_permissions(self) -> list[str]:
        return Permissions.values[: Permissions.values.index(self.max_permissions) + 1]

    def cap(self, permissions: str) -> str:
        return permissions if permissions in self.allowed_permissions else self.max_permissions


class Member(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        ADMIN = "admin"
        MEMBER = "member"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(choices=Role, default=Role.MEMBER)

    class Meta:
        constraints = [models.UniqueConstraint(name="member_once", fields=["workspace", "user"])]

    def __str__(self) -> str:
        return f"{self.user} in {self.workspace}"


class Invitation(models.Model):
    """A link that adds one person to a workspace. Only its digest is kept, until it is used."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(
        Workspace, models.CASCADE, related_name="invitations", db_index=False
    )
    email = models.EmailField()
    role = models.CharField(choices=Member.Role)
    inviter = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(unique=True, editable=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="invited_once", fields=["workspace", "email"])]

    def __str__(self) -> str:
        return self.email


class ServerFolder(models.Model):
    """A folder on the server that a site admin lets one workspace link a project to."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="folders")
    path = models.CharField(max_length=1000, unique=True)

    def __str__(self) -> str:
        return self.path


class Project(models.Model):
    """A folder of files with instructions. Its conversations share its sandbox."""

    class Status(models.TextChoices):
        PREPARING = "preparing"
        READY = "ready"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="projects")
    creator = models.ForeignKey(User, models.PROTECT)
    name = models.CharField(max_length=100)
    open = models.BooleanField(default=False, help_text="To every member of the workspace.")
    opens_conversations = models.BooleanField(default=False, help_text="New ones start open.")
    instructions = models.TextField(blank=True)
    setup_script = models.TextField(blank=True)
    secrets = EncryptedTextField(blank=True, help_text="Its variables, as JSON.")
    git_url = models.CharField(max_length=1000, blank=True)
    git_token = EncryptedTextField(blank=True)
    folder = models.OneToOneField(ServerFolder, models.PROTECT, null=True, blank=True)
    status = models.CharField(choices=Status, default=Status.READY)
    preparation = models.UUIDField(default=uuid4, help_text="Names the latest clone and set-up.")
    cloned = models.BooleanField(default=False)
    boot = models.CharField(blank=True, help_text="The sandbox's, when the set-up script began.")
    log = models.TextField(blank=True, help_text="What the clone or the set-up script said.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True, db_index=True)
    purged_at = models.DateTimeField(null=True, help_text="It only awaits being erased.")
    former_folder = models.CharField(blank=True, help_text="The path that its removal set free.")

    class Meta:
        indexes = [
            models.Index(name="projects_by_status", fields=["status"]),
            models.Index(name="newest_projects", fields=["-created_at"]),
        ]
        constraints = [
            models.CheckConstraint(
                name="one_source", condition=models.Q(git_url="") | models.Q(folder=None)
            ),
            models.CheckConstraint(
                name="open_conversations_in_open_projects",
                condition=models.Q(open=True) | models.Q(opens_conversations=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def needs_clone(self) -> bool:
        return bool(self.git_url) and not self.cloned

    @property
    def variables(self) -> dict[str, str]:
        return dict(orjson.loads(self.secrets or "{}"))


class Scope(models.TextChoices):
    """What a token may call. `workspaces.scopes` lists the calls."""

    READ = "read"
    WRITE = "write"
    OPENAI = "openai", "OpenAI endpoint"
    ALL = "all", "Everything"


class Token(models.Model):
    """An API token. Only its digest is kept, so it is shown once."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(unique=True, editable=False)
    scopes = ArrayField(models.CharField(choices=Scope), default=list)
    workspace = models.ForeignKey(
        Workspace,
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="Where the OpenAI-compatible endpoint works. Null is the owner's first.",
    )
    permissions = models.CharField(
        choices=Permissions,
        default=Permissions.READ_ONLY,
        help_text="The permission mode of the OpenAI-compatible endpoint.",
    )
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True, help_text="To within a minute.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class IdempotencyKey(models.Model):
    """The answer to a creating call, kept so that a repeat of the call gets it again."""

    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    key = models.CharField(max_length=255)
    fingerprint = models.CharField()
    status = models.PositiveSmallIntegerField(null=True)
    body = models.BinaryField(default=b"")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="key_once", fields=["user", "key"])]

    def __str__(self) -> str:
        return self.key


class SitePolicy(models.Model):
    """What site admins have decided for every workspace."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    public_shares = models.BooleanField(default=False, help_text="Share links may be for anyone.")
    purge_reserved = models.BooleanField(default=False, help_text="Only site admins may purge.")

    class Meta:
        constraints = [models.CheckConstraint(name="one_policy", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Site policy"

    @classmethod
    def current(cls) -> "SitePolicy":
        return cls.objects.first() or cls()


class AuditAction(models.TextChoices):
    SIGNED_IN = "signed_in", "Signed in"
    SIGN_IN_FAILED = "sign_in_failed", "Sign-in failed"
    INVITED = "invited"
    INVITATION_REVOKED = "invitation_revoked", "Invitation revoked"
    MEMBER_ADDED = "member_added", "Member added"
    MEMBER_CHANGED = "member_changed", "Member changed"
    MEMBER_REMOVED = "member_removed", "Member removed"
    SETTINGS_CHANGED = "settings_changed", "Settings changed"
    TOKEN_ISSUED = "token_issued", "Token issued"
    TOKEN_REVOKED = "token_revoked", "Token revoked"
    SHARED = "shared"
    UNSHARED = "unshared"
    EXPORTED = "exported"
    IMPORTED = "imported"
    DELETED = "deleted"
    RESTORED = "restored"
    PURGED = "purged"
    READ = "read", "Read by a site admin"
    ADMIN_ADDED = "admin_added", "Added in Django admin"
    ADMIN_CHANGED = "admin_changed", "Changed in Django admin"
    ADMIN_DELETED = "admin_deleted", "Deleted in Django admin"


class AuditRecord(models.Model):
    """Something that somebody did. It names things by value, so that it outlives them."""

    action = models.CharField(choices=AuditAction)
    actor_id = models.UUIDField(null=True)
    actor = models.CharField(blank=True)
    workspace_id = models.UUIDField(null=True)
    target_kind = models.CharField(blank=True)
    target_id = models.CharField(blank=True)
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(name="audit_by_time", fields=["created_at"]),
            models.Index(name="audit_by_action", fields=["action", "created_at"]),
            models.Index(name="audit_by_actor", fields=["actor_id", "created_at"]),
            models.Index(name="audit_by_workspace", fields=["workspace_id", "created_at"]),
            models.Index(name="audit_by_target", fields=["target_id", "created_at"]),
        ]

    def __str__(self) -> str:
        return self.get_action_display()
