"""Lays a tree of messages out as a timeline.

The branch that was on show stands. Each branch that leaves it becomes an earlier version, along
its own newest path.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from conversations.statuses import EntryKind, EntryStatus
from core.errors import RefusalError
from transfer.document import EPOCH, MAX_ENTRIES, Document, Fault, Name, Piece, Record

NAMES = TypeAdapter(list[Name])


class Found(NamedTuple):
    document: Document
    key: str = ""  # Its id where it came from.
    archived: bool = False
    left_out: int = 0  # Messages that found no place.


@dataclass(slots=True)
class Part:
    """Something that a node shows. A call and its result share a `call`, if the source has ids."""

    type: Literal["message", "text", "thinking", "call", "result", "error"]
    text: str
    name: str = ""
    call: str = ""
    files: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Node:
    parent: str
    at: datetime | None
    model: str
    parts: list[Part]  # Empty for a hidden or blank message.


def lay_out(nodes: dict[str, Node], current: str) -> tuple[list[Record], int]:
    """Return the entries, and how many messages were left out."""
    if sum(len(node.parts) for node in nodes.values()) > MAX_ENTRIES:
        raise RefusalError("too_large", f"It has over {MAX_ENTRIES:,} messages.")
    tree, entries = Tree(nodes), list[Record]()
    standing = Line(entries)
    for key in tree.current_path(current):
        for sibling in tree.children[tree.parent(key)]:
            if other := [nodes[each] for each in tree.descend(sibling) if nodes[each].parts]:
                standing.add_version(other)
        standing.add(nodes[key])
    standing.end_turn()
    if not entries:
        raise RefusalError("empty", "It has no messages.")
    if entries[-1].replaced_by:  # What took its place was empty.
        entries.append(Record(kind=EntryKind.OUTCOME, status=EntryStatus.STOPPED))
    return entries, sum(bool(node.parts) for key, node in nodes.items() if key not in tree.taken)


class Tree:
    """Only parents are believed. Each node is taken once, so a cycle ends a walk."""

    def __init__(self, nodes: dict[str, Node]) -> None:
        self.nodes, self.taken = nodes, set[str]()
        self.by_age = sorted(nodes, key=lambda key: nodes[key].at or EPOCH)
        self.children = defaultdict[str | None, list[str]](list)
        for key in self.by_age:
            self.children[self.parent(key)].append(key)

    def parent(self, key: str) -> str | None:
        return parent if (parent := self.nodes[key].parent) in self.nodes else None

    def current_path(self, current: str) -> list[str]:
        key = current if current in self.nodes else next(reversed(self.by_age), None)
        path = []
        while key is not None and key not in self.taken:
            self.taken.add(key)
            path.append(key)
            key = self.parent(key)
        return [*reversed(path), *self.descend(self._newest_child(path[0]))] if path else []

    def descend(self, key: str | None) -> list[str]:
        path = []
        while key is not None and key not in self.taken:
            self.taken.add(key)
            path.append(key)
            key = self._newest_child(key)
        return path

    def _newest_child(self, key: str) -> str | None:
        return next(reversed(self.children[key]), None)


class Line:
    """Appends one branch's entries, with an outcome after each turn."""

    def __init__(self, entries: list[Record]) -> None:
        self.entries = entries
        self._outcome: Record | None = None  # Of the turn under way, once the agent has spoken.
        self._calls: dict[str, Record] = {}  # Those that have no result yet.

    def add(self, node: Node) -> None:
        for part in node.parts:
            if part.type == "message":
                self.end_turn()
                self._append(EntryKind.MESSAGE, node, Piece(type="text", text=part.text), part)
                continue
            self._outcome = Record(
                kind=EntryKind.OUTCOME,
                status=EntryStatus.FAILED if part.type == "error" else EntryStatus.COMPLETED,
                created_at=node.at,
                model=node.model,
                error=Fault(message=part.text) if part.type == "error" else None,
            )
            if part.type == "call":
                self._calls[part.call] = self._call(node, part.name, part.text)
            elif part.type == "result":
                call = self._calls.pop(part.call, None) or self._call(node, part.name, "{}")
                call.blocks.append(Piece(type="result", text=part.text))
                call.files = NAMES.validate_python(part.files)
            elif part.type != "error":
                self._append(EntryKind.REPLY, node, Piece(type=part.type, text=part.text), part)

    def add_version(self, nodes: list[Node]) -> None:
        if nodes[0].parts[0].type == "message":
            self.end_turn()
        start, line = len(self.entries), Line(self.entries)
        for node in nodes:
            line.add(node)
        line.end_turn()
        for entry in self.entries[start:]:
            entry.replaced_by = len(self.entries) + 1

    def end_turn(self) -> None:
        if self._outcome:
            self.entries.append(self._outcome)
        self._outcome, self._calls = None, {}

    def _call(self, node: Node, name: str, arguments: str) -> Record:
        call = Piece(type="call", name=name or "tool", text=arguments)
        self._append(EntryKind.REPLY, node, call)
        return self._append(EntryKind.TOOL, node, call)

    def _append(self, kind: EntryKind, node: Node, block: Piece, of: Part | None = None) -> Record:
        model, files = node.model if kind == EntryKind.REPLY else "", of.files if of else []
        entry = Record(kind=kind, created_at=node.at, blocks=[block], model=model, files=files)
        self.entries.append(entry)
        return entry
