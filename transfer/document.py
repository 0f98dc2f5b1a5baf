"""A conversation as a file may describe it. Every source is read into this, and checked by it.

It has no field for an id, a signature or a path in storage, so a file cannot supply one.
"""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from django.utils import timezone
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, model_validator

from artifacts.names import showable
from conversations.details import MAX_ADDRESS, MAX_SOURCES
from conversations.statuses import UNSETTLED, Command, EntryKind, EntryStatus, TaskStatus
from core.text import storable
from providers.exchange import BlockType

MAX_ENTRIES = 100_000
EPOCH = datetime.fromtimestamp(0, UTC)

Text = Annotated[str, AfterValidator(storable)]
Name = Annotated[str, AfterValidator(lambda name: showable(" ".join(name[:400].split()))[:200])]
# A time in the future would hold the top of the sidebar.
Time = Annotated[AwareDatetime, AfterValidator(lambda at: max(EPOCH, min(at, timezone.now())))]
Count = Annotated[int, Field(ge=0, lt=2**40)]

BLOCKS: dict[EntryKind, list[list[BlockType]]] = {
    EntryKind.MESSAGE: [["text"]],
    EntryKind.COMMAND: [["text"]],
    EntryKind.TASK: [["text"]],
    EntryKind.REPORT: [["text"]],
    EntryKind.RELAY: [["call"]],
    EntryKind.TOOL: [["call"], ["call", "result"]],
    EntryKind.OUTCOME: [[]],
    EntryKind.CLEAR: [[]],
    EntryKind.UNDO: [[]],
}
CUT_SHORT = [EntryStatus.STOPPED, EntryStatus.FAILED]
STATUSES = {
    EntryKind.MESSAGE: [EntryStatus.DONE, EntryStatus.CANCELLED],
    EntryKind.COMMAND: [EntryStatus.DONE, EntryStatus.CANCELLED],
    EntryKind.REPLY: [EntryStatus.DONE, *CUT_SHORT, *UNSETTLED],
    EntryKind.SUMMARY: [EntryStatus.DONE, *CUT_SHORT, *UNSETTLED],
    EntryKind.TOOL: list(EntryStatus),
    EntryKind.OUTCOME: [EntryStatus.COMPLETED, *CUT_SHORT],
}


class Piece(BaseModel):
    type: BlockType
    text: Text
    name: Name = ""


class Usage(BaseModel):
    input: Count = 0
    cached: Count = 0
    output: Count = 0
    cost: Annotated[float, Field(ge=0, lt=1e9)] | None = None


class Link(BaseModel):
    url: Annotated[str, Field(pattern=r"^https?://[!-~]+$", max_length=MAX_ADDRESS)]
    title: Name = ""


class Fault(BaseModel):
    message: Text
    raw: Text = ""


class EndedTask(BaseModel):
    status: Literal[
        TaskStatus.SUCCEEDED, TaskStatus.FAILED, TaskStatus.CANCELLED, TaskStatus.TIMED_OUT
    ]
    command: Name
    exit_code: Annotated[int, Field(gt=-(2**15), lt=2**15)] | None = None


class Record(BaseModel):
    """An entry. Its number is its place in the list, from 1."""

    kind: EntryKind
    status: EntryStatus = EntryStatus.DONE
    created_at: Time | None = None
    author: Name = ""
    blocks: list[Piece] = Field(default_factory=list)
    files: list[Name] = Field(default_factory=list, max_length=1000)
    sources: list[Link] = Field(default_factory=list, max_length=MAX_SOURCES)
    changed: Count = 0
    superseded: bool = False
    replaced_by: Count = 0
    model: Name = ""
    usage: Usage | None = None
    error: Fault | None = None
    command: Command | None = None
    steered: bool = False
    interruptions: Count = 0
    task: EndedTask | None = None
    kept_from: Count = 0
    pinned: Count = 0

    @property
    def stands(self) -> bool:
        return not self.superseded and not self.replaced_by

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        types, allowed = [block.type for block in self.blocks], BLOCKS.get(self.kind)
        if types not in allowed if allowed else "result" in types:
            raise ValueError(f"these blocks do not fit the kind “{self.kind}”")
        if self.status not in STATUSES.get(self.kind, [EntryStatus.DONE]):
            raise ValueError(f"the status “{self.status}” does not fit the kind “{self.kind}”")
        if (self.kind == EntryKind.TASK) != bool(self.task):
            raise ValueError("“task” belongs on a task's event, and only there")
        return self


class Document(BaseModel):
    title: Name = ""
    created_at: Time | None = None
    active_at: Time | None = None
    usage: Usage = Field(default_factory=Usage)
    entries: list[Record] = Field(max_length=MAX_ENTRIES, fail_fast=True)

    @model_validator(mode="after")
    def _points_within_itself(self) -> Self:
        for number, entry in enumerate(self.entries, 1):
            if entry.replaced_by and not number < entry.replaced_by <= len(self.entries):
                raise ValueError(f"entry {number} is replaced by no later entry")
            if entry.kind == EntryKind.SUMMARY and not self._is_anchored(entry, number):
                raise ValueError(f"the summary at entry {number} does not fit those before it")
        return self

    def _is_anchored(self, summary: Record, number: int) -> bool:
        if not summary.pinned < summary.kept_from <= number:
            return False
        if not summary.pinned or not summary.stands:
            return True
        pinned = self.entries[summary.pinned - 1]
        return pinned.stands and (pinned.kind, pinned.status) == (EntryKind.MESSAGE, "done")
