"""The rows of a conversation. They change only inside `changes.changing`."""

from uuid import UUID, uuid4

from django.db import models
from django.utils import timezone

from conversations.checkouts.models import Checkout
from conversations.commands import command_in
from conversations.details import no_memory, no_subagents, no_tasks, no_tokens
from conversations.marks import models as marks  # noqa: F401  (Django finds models from here.)
from conversations.previews import models as previews  # noqa: F401
from conversations.pulls import models as pulls  # noqa: F401
from conversations.search import models as search  # noqa: F401
from conversations.shares import models as shares  # noqa: F401
from conversations.statuses import (
    ACTIVE,
    BOUNDARIES,
    UNFINISHED,
    CardKind,
    CardStatus,
    Command,
    ConversationStatus,
    EntryKind,
    EntryStatus,
    Hold,
    RunStatus,
    TaskStatus,
)
from conversations.subagents import models as subagents  # noqa: F401
from providers.exchange import text_of
from providers.models import Effort
from sandboxes.client import Sandbox
from sandboxes.opening import sandbox_for
from workspaces.models import Permissions, Project, User, Workspace


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.PROTECT, db_index=False)
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="conversations")
    creator = models.ForeignKey(User, models.PROTECT, db_index=False)
    assignee = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", help_text="Null once they have left."
    )
    status = models.CharField(
        choices=ConversationStatus,
        default=ConversationStatus.ACTIVE,
        help_text="Of an archived one, the status that a restore gives it.",
    )
    parent = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        editable=False,
        related_name="children",
        help_text="Set on a subagent's, which takes its readers, project and mode from there.",
    )
    checkout = models.OneToOneField(Checkout, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=200, blank=True)
    titled = models.BooleanField(default=False, help_text="A person or the model chose the title.")
    open = models.BooleanField(default=False, help_text="To every member of the workspace.")
    listed = models.BooleanField(default=True, help_text="In the sidebar, the board and search.")
    permissions = models.CharField(choices=Permissions, default=Permissions.ASK)
    model = models.CharField(blank=True, help_text="That of the last message.")
    effort = models.CharField(choices=Effort, default=Effort.MEDIUM)
    seq = models.PositiveBigIntegerField(default=0, help_text="Raised by every change.")
    length = models.PositiveIntegerField(default=0, help_text="The number of the newest entry.")
    editable = models.PositiveIntegerField(null=True, help_text="The message that can be rerun.")
    paused = models.CharField(choices=Hold, blank=True, help_text="Why Up next is, if it is.")
    unplaced = models.JSONField(default=list, help_text="Files not yet copied to its sandbox.")
    memory = models.JSONField(default=no_memory)
    tasks = models.JSONField(default=no_tasks)
    delegated = models.JSONField(default=no_subagents, help_text="Counts of its subagents.")
    pull_request = models.JSONField(null=True, blank=True, help_text="As its banner shows it.")
    taken_over = models.BooleanField(default=False, help_text="Its browser may hold a sign-in.")
    generation = models.PositiveIntegerField(default=0, help_text="Raised by each Stop all.")
    usage = models.JSONField(default=no_tokens)
    index_from = models.PositiveIntegerField(
        null=True, default=1, editable=False, help_text="The first entry that search is behind on."
    )
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    purged_at = models.DateTimeField(null=True, help_text="It only awaits being erased.")
    former_projects = models.JSONField(default=list, help_text="Their sandboxes hold its logs.")

    class Meta:
        indexes = [
            models.Index(
                name="to_index", fields=["active_at"], condition=models.Q(index_from__isnull=False)
            ),
            # A list is read in order by those who see much, and sorted by those who see little.
            models.Index(name="all_by_activity", fields=["workspace", "-active_at"]),
            models.Index(name="all_by_creation", fields=["workspace", "-created_at"]),
            models.Index(name="by_activity", fields=["creator", "workspace", "-active_at"]),
            models.Index(name="by_creation", fields=["creator", "workspace", "-created_at"]),
            models.Index(
                name="opened", fields=["workspace", "-active_at"], condition=models.Q(open=True)
            ),
            models.Index(name="by_status", fields=["workspace", "status", "-active_at"]),
            models.Index(name="newest_conversations", fields=["-created_at"]),
            *(
                models.Index(
                    name=f"{state}_conversations",
                    fields=[f"-{state}_at"],
                    condition=models.Q((f"{state}_at__isnull", False)),
                )
                for state in ("archived", "deleted", "purged")
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="archived_by_date", condition=~models.Q(status=ConversationStatus.ARCHIVED)
            )
        ]

    def __str__(self) -> str:
        return self.title or "Untitled"

    @property
    def root(self) -> "Conversation":
        """The main conversation: itself, unless it is a subagent's. This may query the database."""
        return self.parent or self

    @property
    def root_id(self) -> UUID:
        return self.parent_id or self.pk

    @property
    def sandbox(self) -> Sandbox:
        """Its checkout's, its project's, or else its own. Reading this may query the database."""
        root = self.root
        key = root.checkout_id or root.project_id or root.pk
        return sandbox_for(key, self.workspace, root.project)

    @property
    def shares_folder(self) -> bool:
        """Whether it works in its project's folder. This may query the database."""
        return bool(self.root.project_id and not self.root.checkout_id)

    @property
    def frozen(self) -> bool:
        return bool(self.archived_at or self.deleted_at)

    @property
    def effective_permissions(self) -> str:
        return self.workspace.cap(self.root.permissions)

    def permissions_for(self, turn: "Run") -> str:
        """A turn's own mode never lets anyone else's words do more than the conversation's does."""
        usual = self.effective_permissions
        own = self.workspace.cap(turn.permissions or usual)
        return min(own, usual, key=Permissions.values.index) if turn.interjections else own


class Run(models.Model):
    """All the agent's work on one turn."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="runs")
    starter = models.ForeignKey(User, models.PROTECT, verbose_name="person")
    parent = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="children",
        help_text="The turn that a subagent's run is part of.",
    )
    delegated = models.BooleanField(default=False, help_text="It has given subagents work.")
    awaiting = models.JSONField(null=True, blank=True, help_text="Set while it waits for them.")
    status = models.CharField(choices=RunStatus, default=RunStatus.QUEUED)
    model = models.CharField()
    effort = models.CharField(choices=Effort)
    command = models.CharField(choices=Command, blank=True)
    argument = models.TextField(blank=True)
    permissions = models.CharField(
        choices=Permissions, blank=True, help_text="An automation's, in place of the usual mode."
    )
    prompt = models.CharField(blank=True, help_text="The digest of its instructions and tools.")
    steps = models.PositiveIntegerField(default=0, help_text="Model calls that finished.")
    retry = models.JSONField(null=True, blank=True)
    ceiling = models.PositiveIntegerField(null=True, help_text="The window, after an overflow.")
    exhausted = models.JSONField(default=list, help_text="Providers that it has given up on.")
    allowed = models.JSONField(default=list, help_text="What “approve similar” has covered.")
    interjections = models.PositiveIntegerField(default=0, help_text="Says that others have had.")
    folder = models.JSONField(null=True, blank=True, help_text="Its place in the line, as shown.")
    recording = models.JSONField(null=True, blank=True, help_text="Its changes to files.")
    parked = models.BooleanField(default=False, help_text="It is queued, but not for a worker.")
    usage = models.JSONField(default=no_tokens)
    error = models.JSONField(null=True, blank=True)
    attempt = models.PositiveIntegerField(default=0, help_text="Raised by each claim.")
    lease_until = models.DateTimeField(null=True, blank=True)
    crashes = models.PositiveIntegerField(default=0, help_text="Leases lapsed since a step ended.")
    interruptions = models.PositiveIntegerField(default=0, help_text="Leases lapsed in all.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(name="runs_by_status", fields=["status", "-created_at"]),
            models.Index(name="runs_by_model", fields=["model", "-created_at"]),
        ]
        constraints = [
            models.UniqueConstraint(
                name="one_active_run", fields=["conversation"], condition=models.Q(ended_at=None)
            ),
            models.CheckConstraint(
                name="active_until_ended",
                condition=models.Q(status__in=ACTIVE, ended_at=None)
                | ~models.Q(status__in=ACTIVE) & models.Q(ended_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return str(self.pk)


class FolderClaim(models.Model):
    """A run that has its project's folder, or waits for it. Ids give the order of arrival."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    turn = models.UUIDField(help_text="The run, or the one whose subagent it is.")
    held = models.BooleanField(default=False)
    guest = models.BooleanField(default=False, help_text="The holder is of the same turn.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_writer", fields=["project"], condition=models.Q(held=True)
            )
        ]

    def __str__(self) -> str:
        return str(self.run_id)


class Entry(models.Model):
    """One item of the timeline. Entries are superseded, never removed."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="entries", db_index=False
    )
    number = models.PositiveIntegerField()
    seq = models.PositiveBigIntegerField(help_text="The change that last touched it.")
    kind = models.CharField(choices=EntryKind)
    status = models.CharField(choices=EntryStatus, default=EntryStatus.DONE)
    superseded = models.BooleanField(default=False)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="entries")
    author = models.ForeignKey(User, models.PROTECT, null=True, db_index=False)
    message_id = models.UUIDField(null=True)
    blocks = models.JSONField(default=list)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    settled_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(name="changed_since", fields=["conversation", "seq"]),
            models.Index(
                name="boundaries",
                fields=["conversation", "number"],
                condition=models.Q(kind__in=BOUNDARIES),
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="entry_number", fields=["conversation", "number"]),
            models.UniqueConstraint(
                name="delivered_once",
                fields=["conversation", "message_id"],
                condition=models.Q(message_id__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def text(self) -> str:
        return text_of(self.blocks)

    @property
    def job(self) -> str:
        """A tool call's id in the sandbox."""
        return f"{self.run_id}-{self.number}"


class Message(models.Model):
    """A row of Up next: a message that was accepted and is not yet an entry."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="queue")
    author = models.ForeignKey(User, models.PROTECT)
    text = models.TextField()
    files = models.JSONField(default=list)
    skills = models.JSONField(default=list)
    page = models.CharField(blank=True, help_text="The address that its author had in Preview.")
    automation = models.JSONField(null=True, help_text="Set if one sent it for its author.")
    model = models.CharField()
    effort = models.CharField(choices=Effort)
    position = models.PositiveIntegerField(default=0)
    steering = models.BooleanField(default=False, help_text="It goes to the active run.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text[:50]

    @property
    def command(self) -> Command | None:
        command = command_in(self.text)
        return command if command and not self.conversation.parent_id else None

    def can_steer(self, run: Run | None) -> bool:
        if run is None or run.command or self.command or run.status == RunStatus.STOPPING:
            return False
        return run.starter_id == self.author_id and not (self.files or self.automation)


class Task(models.Model):
    """A command that runs in the background."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    number = models.PositiveIntegerField(help_text="That of the call that started it.")
    starter = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    command = models.TextField()
    until = models.TextField(blank=True, help_text="The pattern that ends a monitor.")
    seconds = models.PositiveIntegerField()
    sandbox_key = models.UUIDField(
        db_index=True, help_text="Its log stays there, wherever the conversation goes."
    )
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    job = models.CharField(help_text="Its id in the sandbox.")
    boot = models.CharField()
    status = models.CharField(choices=TaskStatus, default=TaskStatus.RUNNING)
    stopped_by = models.CharField(blank=True)
    exit_code = models.SmallIntegerField(null=True)
    reason = models.TextField(blank=True)
    tail = models.TextField(blank=True, help_text="The end of its output, without secrets.")
    wakes = models.BooleanField(default=True, help_text="Its final event may start a turn.")
    event = models.PositiveIntegerField(null=True, help_text="The number of its final event.")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(name="unfinished", fields=["status"], condition=models.Q(ended_at=None))
        ]
        constraints = [
            models.UniqueConstraint(name="one_task_a_call", fields=["conversation", "number"]),
            models.CheckConstraint(
                name="unfinished_until_ended",
                condition=models.Q(status__in=UNFINISHED, ended_at=None, event=None)
                | ~models.Q(status__in=UNFINISHED) & models.Q(ended_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.command[:50]

    @property
    def sandbox(self) -> Sandbox:
        """The one that ran it. Reading this may query the database."""
        return sandbox_for(self.sandbox_key, self.conversation.workspace, self.project)

    @property
    def explanation(self) -> str:
        stopped = self.status == TaskStatus.CANCELLED and self.stopped_by
        return f"Stopped by {self.stopped_by}." if stopped else self.reason


class Attachment(models.Model):
    """An uploaded file, and what was read from it. It never changes, so forks share it."""

    class Kind(models.TextChoices):
        IMAGE = "image"
        PDF = "pdf", "PDF"
        DOCUMENT = "document"
        TABLE = "table"
        TEXT = "text"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.PROTECT, db_index=False)
    uploader = models.ForeignKey(User, models.PROTECT, db_index=False)
    conversations = models.ManyToManyField(Conversation, related_name="attachments")
    name = models.CharField()
    size = models.PositiveBigIntegerField()
    original = models.CharField(help_text="Its key in storage.")
    converted = models.CharField(blank=True, help_text="That of a shrunk picture or UTF-8 text.")
    converted_size = models.PositiveBigIntegerField(default=0)
    kind = models.CharField(choices=Kind)
    media_type = models.CharField()
    facts = models.CharField()
    parts = models.JSONField(default=list, help_text="Its text; a workbook has a part a sheet.")
    whole = models.BooleanField(default=True, help_text="Whether that is all of its text.")
    pages = models.PositiveIntegerField(default=0, help_text="Those that a model can be shown.")
    pixels = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Card(models.Model):
    """Something that a run needs from a person before a tool call can go on."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="cards")
    entry = models.OneToOneField(Entry, models.CASCADE)
    kind = models.CharField(choices=CardKind, default=CardKind.APPROVAL)
    status = models.CharField(choices=CardStatus, default=CardStatus.OPEN)
    content = models.JSONField()
    likeness = models.CharField(
        blank=True, help_text="Equal for calls that “approve similar” covers."
    )
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
