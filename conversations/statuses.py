"""The states that runs, entries and cards pass through."""

from django.db import models


class RunStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    STOPPING = "stopping"
    COMPLETED = "completed"
    STOPPED = "stopped"
    FAILED = "failed"


NEXT_RUN_STATUSES: dict[str, set[RunStatus]] = {
    RunStatus.QUEUED: {RunStatus.RUNNING, RunStatus.STOPPING},
    RunStatus.RUNNING: {
        RunStatus.WAITING,
        RunStatus.STOPPING,
        RunStatus.COMPLETED,
        RunStatus.FAILED,
    },
    RunStatus.WAITING: {RunStatus.QUEUED, RunStatus.STOPPING},
    RunStatus.STOPPING: {RunStatus.STOPPED},
}
ACTIVE = list(NEXT_RUN_STATUSES)
NEEDS_WORKER = [RunStatus.QUEUED, RunStatus.RUNNING, RunStatus.STOPPING]


class EntryKind(models.TextChoices):
    MESSAGE = "message"  # What a person sent.
    REPLY = "reply"  # One try of one model call.
    TOOL = "tool"  # One tool call and its result.
    OUTCOME = "outcome"  # How a run ended.


class EntryStatus(models.TextChoices):
    STREAMING = "streaming"
    PENDING = "pending"
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    COMPLETED = "completed"
    DENIED = "denied"
    STOPPED = "stopped"
    FAILED = "failed"
    UNKNOWN = "unknown"


UNSETTLED = [EntryStatus.STREAMING, EntryStatus.PENDING, EntryStatus.WAITING, EntryStatus.RUNNING]


class CardKind(models.TextChoices):
    APPROVAL = "approval"


class CardStatus(models.TextChoices):
    OPEN = "open"
    APPROVED = "approved"
    DENIED = "denied"
    CLEARED = "cleared"  # The run was stopped first.
