"""The states that conversations, runs, entries and cards pass through."""

from django.db import models


class ConversationStatus(models.TextChoices):
    """The board's columns, in order."""

    BACKLOG = "backlog"
    ACTIVE = "active"
    UNDER_REVIEW = "under_review", "Under review"
    COMPLETED = "completed"
    ARCHIVED = "archived"  # Stored as `archived_at`.


# Nothing waits in Up next there, and no turn starts by itself.
RESTING = [ConversationStatus.BACKLOG, ConversationStatus.COMPLETED, ConversationStatus.ARCHIVED]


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
        RunStatus.QUEUED,  # Parked, until the project's folder is free.
        RunStatus.WAITING,
        RunStatus.STOPPING,
        RunStatus.COMPLETED,
        RunStatus.FAILED,
    },
    RunStatus.WAITING: {
        RunStatus.QUEUED,
        RunStatus.RUNNING,  # The cards were its subagents'.
        RunStatus.STOPPING,
    },
    RunStatus.STOPPING: {RunStatus.STOPPED},
}
ACTIVE = list(NEXT_RUN_STATUSES)
NEEDS_WORKER = [RunStatus.QUEUED, RunStatus.RUNNING, RunStatus.STOPPING]


class EntryKind(models.TextChoices):
    MESSAGE = "message"  # What a person sent.
    REPLY = "reply"  # One try of one model call.
    TOOL = "tool"  # One tool call and its result.
    OUTCOME = "outcome"  # How a run ended.
    COMMAND = "command"  # A person's `/compact` or `/clear`. It makes no bubble.
    SUMMARY = "summary"  # One try at a summary of earlier entries.
    CLEAR = "clear"  # The agent has forgotten all before it.
    UNDO = "undo"  # A person took back a turn's changes to files.
    TASK = "task"  # The final event of a background task.
    REPORT = "report"  # A subagent ended or went quiet, and no call was waiting for it.
    RELAY = "relay"  # A subagent's call made a task or an artifact. The model is not shown it.


BOUNDARIES = [EntryKind.SUMMARY, EntryKind.CLEAR]
NEWS = [EntryKind.TASK, EntryKind.REPORT]  # The model is told their text as it is.
MODEL_CALLS = [EntryKind.REPLY, EntryKind.SUMMARY]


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
    CANCELLED = "cancelled"  # Guidance that never reached the agent.


UNSETTLED = [EntryStatus.STREAMING, EntryStatus.PENDING, EntryStatus.WAITING, EntryStatus.RUNNING]


class TaskStatus(models.TextChoices):
    RUNNING = "running"
    STOPPING = "stopping"  # Until the sandbox confirms.
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"
    TIMED_OUT = "timed_out"


UNFINISHED = [TaskStatus.RUNNING, TaskStatus.STOPPING]


class CardKind(models.TextChoices):
    APPROVAL = "approval"
    QUESTION = "question"


class CardStatus(models.TextChoices):
    OPEN = "open"
    APPROVED = "approved"
    DENIED = "denied"
    ANSWERED = "answered"
    DISMISSED = "dismissed"
    CLEARED = "cleared"  # The run was stopped first.


class Command(models.TextChoices):
    COMPACT = "compact"
    CLEAR = "clear"


class Hold(models.TextChoices):
    """Why Up next is not sending. All but a card are stored, as its being paused."""

    STOPPED = "stopped", "Paused because the turn was stopped"
    FAILED = "failed", "Paused because the turn failed"
    COMMAND_FAILED = "command_failed", "Paused because the command failed"
    REVIEW = "review", "Paused because the task moved to Under review"
    CARD = "card", "Waiting for the answer to the card"
