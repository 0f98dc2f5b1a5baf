"""The events that reach web processes, and how they are packed for the bus.

Every web process hears every notice and keeps those whose topic it has listeners for. An event is
serialised once, by its sender, and many notices share one bus message.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from uuid import UUID

from django.db import transaction
from typing_extensions import TypedDict

from conversations.marks.shapes import MarkEvent
from conversations.models import Conversation
from conversations.shapes import Row, State
from core.bus import Channel
from core.formats import to_json
from providers.exchange import BlockType

CHANNEL = Channel("events")


class ChangeEvent(State):
    type: Literal["change"]


class DeltaEvent(TypedDict):
    """More text for a block of a streaming entry. `offset` counts UTF-16 units."""

    type: Literal["delta"]
    conversation: UUID
    entry: int
    block: int
    kind: BlockType
    name: str
    offset: int
    text: str


class RowEvent(Row):
    type: Literal["row"]


class GoneEvent(TypedDict):
    type: Literal["gone"]
    conversation: UUID


class RowGoneEvent(TypedDict):
    """Take this row off the sidebar. A `row` event follows for whoever still has it."""

    type: Literal["row_gone"]
    id: UUID


class RowsEvent(TypedDict):
    """Many rows have come or gone, as with an import or a project. Fetch the lists again."""

    type: Literal["rows"]


Event = ChangeEvent | DeltaEvent | RowEvent | RowsEvent | RowGoneEvent | GoneEvent | MarkEvent
RECHECK = "recheck"  # A notice for followers themselves: pass nothing on before checking access.
HANG_UP = "hang_up"  # One for hubs: close every connection of the person whose id is the topic.


class Notice(NamedTuple):
    topic: str
    type: str
    seq: int  # Zero for all but changes.
    json: str


def notice(topic: object, event: Event) -> Notice:
    seq = event["seq"] if event["type"] == "change" else 0
    return Notice(str(topic), event["type"], seq, to_json(event).decode())


def access_narrowed(conversation: Conversation, sidebars: str) -> list[Notice]:
    return [
        Notice(str(conversation.pk), RECHECK, 0, ""),
        notice(sidebars, {"type": "row_gone", "id": conversation.pk}),
    ]


def announce(*notices: Notice) -> None:
    """Send them once the transaction commits. Their failure fails nothing."""
    message = pack([*notices])
    transaction.on_commit(lambda: CHANNEL.publish(message), robust=True)


def pack(notices: list[Notice]) -> bytes:
    return "\n".join(f"{n.topic} {n.type} {n.seq} {n.json}" for n in notices).encode()


def unpack(message: bytes) -> Iterator[Notice]:
    for line in message.decode().split("\n"):
        topic, kind, seq, json = line.split(" ", 3)
        yield Notice(topic, kind, int(seq), json)
