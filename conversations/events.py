"""The events that reach web processes, and how they are packed for the bus.

Every web process hears every notice and keeps those whose topic it has listeners for. An event is
serialised once, by its sender, and many notices share one bus message.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from uuid import UUID

from typing_extensions import TypedDict

from conversations.state import Row, State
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


Event = ChangeEvent | DeltaEvent | RowEvent | GoneEvent


class Notice(NamedTuple):
    topic: str
    type: str
    seq: int  # Zero for all but changes.
    json: str


def notice(topic: object, event: Event) -> Notice:
    seq = event["seq"] if event["type"] == "change" else 0
    return Notice(str(topic), event["type"], seq, to_json(event).decode())


def pack(notices: list[Notice]) -> bytes:
    return "\n".join(f"{n.topic} {n.type} {n.seq} {n.json}" for n in notices).encode()


def unpack(message: bytes) -> Iterator[Notice]:
    for line in message.decode().split("\n"):
        topic, kind, seq, json = line.split(" ", 3)
        yield Notice(topic, kind, int(seq), json)
