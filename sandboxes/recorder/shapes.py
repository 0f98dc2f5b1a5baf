"""What the recorder says about a turn's changes."""

import sys
from typing import Literal

if sys.version_info >= (3, 12):
    from typing import TypedDict
else:  # The server, whose schema needs this one. The recorder's own Python is newer.
    from typing_extensions import TypedDict

Verb = Literal["added", "deleted", "modified", "renamed"]


class Summary(TypedDict):
    trees: list[str]  # The changed files before the turn, and after it.
    tangled: list[str]  # Files in which its changes cannot be told apart from somebody else's.
    files: int
    added: int
    removed: int
    paths: list[str]  # The first few.


class FileDiff(TypedDict):
    """One changed file. `patch` is the hunks of a unified diff; `note` says what it cannot show."""

    path: str
    old_path: str
    verb: Verb
    binary: bool
    added: int
    removed: int
    patch: str
    note: str


class Obstacles(TypedDict):
    """The files that stood in the way of an Undo, which then changed nothing."""

    changed: list[str]
    unkept: list[str]
    unwritable: list[str]
