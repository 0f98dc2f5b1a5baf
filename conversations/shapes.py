"""What clients are shown. A snapshot, a poll and a pushed event all have the shape of `State`."""

from datetime import datetime
from typing import Literal, NotRequired
from uuid import UUID

from typing_extensions import TypedDict

from conversations.details import (
    Failure,
    File,
    FolderUse,
    Memory,
    Presented,
    Question,
    Recalled,
    Retry,
    Source,
    SubagentCounts,
    SubagentTag,
    TaskCounts,
    TaskEvent,
)
from conversations.pulls.models import PullRequestLink
from conversations.statuses import (
    CardKind,
    CardStatus,
    Command,
    ConversationStatus,
    EntryKind,
    EntryStatus,
    Hold,
    RunStatus,
)
from providers.exchange import BlockType, Tokens
from providers.models import Effort
from workspaces.models import Permissions


class Author(TypedDict):
    """An imported entry's author may be only a name."""

    id: UUID | None
    name: str


class Block(TypedDict):
    type: BlockType
    text: str
    name: str


class TurnChanges(TypedDict):
    """The files that a turn changed. `paths` names a few; `problem` says why they are unknown."""

    files: int
    added: int
    removed: int
    paths: list[str]
    undone: bool
    problem: str


class SentBy(TypedDict):
    """The automation that sent a message. `payload` is the start of its webhook's body."""

    name: str
    permissions: Permissions
    payload: str


class EntryState(TypedDict):
    number: int
    kind: EntryKind
    status: EntryStatus
    superseded: bool
    replaced_by: int | None
    steered: bool
    command: Command | None
    run: UUID | None
    message: UUID | None
    author: Author | None
    automation: SentBy | None
    blocks: list[Block]
    text: str
    files: list[File]
    skills: list[str]
    left_out: list[str]
    sources: list[Source]
    memories: list[Recalled]
    model: str
    usage: Tokens | None
    error: Failure | None
    interruptions: int
    changes: TurnChanges | None
    artifact: Presented | None
    background: bool
    task: TaskEvent | None
    subagent: SubagentTag | None
    news: str
    started_at: str | None
    created_at: datetime


class CardState(TypedDict):
    """If a `subagent` asks, `entry` is the call that started that subagent.

    `arguments` is a connector call's, as a JSON object of texts. If the card has an `owner`, only
    they can approve it.
    """

    id: UUID
    kind: CardKind
    status: CardStatus
    entry: int
    subagent: SubagentTag | None
    action: str
    target: str
    risk: str
    diff: str
    arguments: str
    owner: Author | None
    questions: list[Question]


class ActiveRun(TypedDict):
    id: UUID
    status: RunStatus
    starter: UUID
    command: Command | None
    retry: Retry | None
    folder: FolderUse | None
    awaits_subagents: bool
    cards: list[CardState]


class QueuedMessage(TypedDict):
    """A row of Up next. `steerable` says that its author may steer with it now."""

    id: UUID
    text: str
    shortened: bool
    files: list[File]
    skills: list[str]
    author: Author
    automation: str | None
    model: str
    effort: Effort
    command: Command | None
    status: Literal["waiting", "steering", "guidance"]
    steerable: bool
    created_at: datetime


class Held(TypedDict):
    """Why Up next is not sending."""

    code: Hold
    message: str


class Row(TypedDict):
    """A conversation in the sidebar or on the board."""

    id: UUID
    workspace: UUID
    project: UUID | None
    title: str
    creator: UUID
    assignee: UUID | None
    status: ConversationStatus
    open: bool
    archived: bool
    run_status: RunStatus | None
    created_at: datetime
    active_at: datetime


class Match(TypedDict):
    """A snippet of an entry, in three parts of plain text. `text` is the part that matched."""

    entry: int
    before: str
    text: str
    after: str


class ListedRow(Row):
    """In a search's results, `match` is null if only the title matched."""

    match: NotRequired[Match | None]


class State(Row):
    """A conversation. With `reset`, `entries` is its newest page; otherwise, those that changed."""

    seq: int
    checkout: bool  # It has a branch and a sandbox of its own.
    permissions: Permissions
    model: str
    effort: Effort
    usage: Tokens
    run: ActiveRun | None
    queue: list[QueuedMessage]
    held: Held | None
    memory: Memory
    tasks: TaskCounts
    subagents: SubagentCounts
    pull_request: PullRequestLink | None
    generation: int
    editable: int | None
    entries: list[EntryState]
    reset: bool
    earlier: bool
