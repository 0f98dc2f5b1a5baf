"""The shapes of the JSON that conversations, runs and entries store."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from conversations.statuses import RunStatus, TaskStatus
from providers.exchange import Media, Tokens
from sandboxes.recorder.shapes import Summary


class Failure(TypedDict):
    code: str
    message: str
    raw: str
    provider: str | None


class Retry(TypedDict):
    """A model call that failed and will be made again."""

    message: str
    attempt: int
    at: str


class Writer(TypedDict):
    """Whose turn it is. It has no title, since the reader may not be allowed to see that."""

    conversation: str
    person: str


class FolderUse(TypedDict):
    """A run's place in the line for its project's folder. `ahead` counts the writer."""

    held: bool
    writer: Writer | None
    ahead: int
    behind: int


class TaskCounts(TypedDict):
    """A conversation's background tasks. The `untold` have ended, and await their final event."""

    unfinished: int
    stopping: int
    untold: int
    total: int


class TaskEvent(TypedDict):
    """`number` is 0 in an imported conversation, which has the event but not the task."""

    number: int
    status: TaskStatus
    command: str
    exit_code: int | None


class SubagentCounts(TypedDict):
    """`waiting` are at a card. `seq` is that of the last change to any of them."""

    active: int
    waiting: int
    untold: int
    total: int
    seq: int


class SubagentTag(TypedDict):
    number: int
    name: str


class Awaiting(TypedDict):
    """A run waits for its subagents: for their news, or for their end before its own `ending`."""

    ending: RunStatus | None
    error: Failure | None


class Called(TypedDict):
    """What shaped a model call's request, for its trace: providers and models get edited."""

    kind: str
    dialect: str
    base_url: str
    model: str
    window: int
    reads_images: bool
    reads_pdfs: bool
    signer: str  # Whose earlier thinking was sent back. It stands in for the key.


class Memory(TypedDict):
    """How many tokens the model's window held at the last call, which made `entry`."""

    tokens: int
    entry: int
    summarised: bool  # And there has been no call since.


class Question(TypedDict):
    question: str
    header: str
    options: list[str]
    multiple: bool


class Recording(TypedDict):
    """What a run has changed in its folder."""

    start: str  # The snapshot at which its open stretch of changing calls began, if it has one.
    summary: Summary | None  # Of the stretches that are closed.
    problem: str  # Why its changes cannot be known.
    # Once it shares its stretches with subagents
    writers: NotRequired[list[str]]  # The runs that are in the open one.
    joins: NotRequired[int]
    stretch: NotRequired[str]


ArtifactKind = Literal["document", "site", "image", "video", "code", "data"]


class Presented(TypedDict):
    """A version of an artifact. `number` names the artifact within its conversation."""

    number: int
    version: int
    title: str
    path: str
    kind: ArtifactKind
    folder: bool
    size: int


MAX_SOURCES, MAX_ADDRESS = 20, 2000


class Source(TypedDict):
    """A web page. Its `title` may be empty."""

    url: str
    title: str


class File(TypedDict):
    """An attachment. `needs` names what a model must be able to do to make anything of it."""

    id: str
    name: str
    kind: str
    size: int
    facts: str
    needs: Literal["reads_images", "reads_pdfs"] | None


class Attached(TypedDict):
    """A file on a message. What the model is shown is fixed on sending, so it never shifts."""

    file: File
    text: str
    media: Media | None
    path: str  # In the sandbox; empty if it is withheld.
    agreed: bool  # Its sender lets it into a sandbox that others can see.
    recoded: bool


class Picked(TypedDict):
    """A skill on a message. Like a file's, what the model is shown is fixed on sending."""

    name: str
    heading: str
    text: str


class Unplaced(TypedDict):
    id: str
    path: str
    agreed: bool
    skill: NotRequired[bool]  # Then `id` is its name.


class Recalled(TypedDict):
    """A saved memory as it was when the model was given it."""

    id: int
    scope: str
    text: str
    private: bool


class Automated(TypedDict):
    """The automation that sent a message. `payload` is a webhook's body, and nobody's words."""

    id: str
    name: str
    permissions: str
    payload: str


class Details(TypedDict, total=False):
    """What an entry holds besides its blocks. Clients see only some of it."""

    model: str
    usage: Tokens
    error: Failure
    replaced_by: int  # The edited message that made this entry an earlier version.
    sources: list[Source]  # What a call found or read, or what a turn's answer rests on.
    private: bool  # It holds something that only the conversation's creator may see.
    withheld: dict[str, Any]  # What it lost, and at which `seq`, when its conversation opened.
    # An imported entry
    author: str  # The name of somebody who has no account here.
    left_out: list[str]  # The names of its files.
    # A message
    files: list[Attached]
    skills: list[Picked]
    page: str  # The address that its author had in Preview.
    automation: Automated
    steered: bool
    answer: bool  # Steered only in that it answers the agent's question.
    note: str  # Travels to the model with the text: when it was sent, and by whom.
    # A reply or a summary
    provider: str
    provider_id: str
    called: Called
    view: int  # The `seq` at which the model was shown the conversation.
    first_token: float  # Seconds.
    signer: str
    memories: list[Recalled]  # They went with the message that a reply answers.
    # A summary
    kept_from: int  # Entries from this number on stay in the model's view.
    until: int  # Where `kept_from` will be once every part is summarised.
    pinned: int  # An earlier message that stays too: the request under way.
    keep: str
    window: int
    # A tool call
    approved: bool
    merged: bool  # The call brought other people's commits into the checkout.
    boot: str
    room: int  # Characters allowed in its result.
    started_at: str
    artifact: Presented
    background: bool  # It started a task, which has this entry's number.
    awaits: list[int]  # The subagents whose ends give it its result.
    bare: bool  # That result is the subagent's reply and nothing else.
    # A call about a subagent, a report or a relay
    subagent: SubagentTag
    news: str
    from_parent: bool  # On a subagent's message.
    call: int  # On the message that opens a subagent's run: the parent's call that sent it.
    # A task's final event
    task: TaskEvent
    # An outcome
    changes: Summary  # An Undo has these too.
    unrecorded: str
    undone: bool
    interruptions: int
    command: str


def failure(code: str, message: str, raw: str = "", provider: str | None = None) -> Failure:
    return {"code": code, "message": message, "raw": raw, "provider": provider}


def no_memory() -> Memory:
    return {"tokens": 0, "entry": 0, "summarised": False}


def no_tasks() -> TaskCounts:
    return {"unfinished": 0, "stopping": 0, "untold": 0, "total": 0}


def no_subagents() -> SubagentCounts:
    return {"active": 0, "waiting": 0, "untold": 0, "total": 0, "seq": 0}


def no_tokens() -> Tokens:
    return {"input": 0, "cached": 0, "output": 0, "cost": None}


def add_tokens(total: Tokens, more: Tokens) -> Tokens:
    costs = [cost for cost in (total["cost"], more["cost"]) if cost is not None]
    return {
        "input": total["input"] + more["input"],
        "cached": total["cached"] + more["cached"],
        "output": total["output"] + more["output"],
        "cost": sum(costs) if costs else None,
    }
