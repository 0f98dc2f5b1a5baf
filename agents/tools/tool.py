"""What a tool is: the contract between the agent's loop and each thing that it can do."""

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from conversations.changes import Change
from conversations.details import Question
from conversations.models import Entry, Run
from providers.exchange import Result, ToolSpec
from sandboxes.client import Sandbox
from workspaces.models import Permissions

Arguments = TypeVar("Arguments", bound=BaseModel)

# The modes in which a proposal waits for a person. Otherwise Auto runs it and Read only refuses it.
IN_ASK = frozenset({Permissions.ASK})
IN_AUTO_TOO = IN_ASK | {Permissions.AUTO}
IN_EVERY_MODE = IN_AUTO_TOO | {Permissions.READ_ONLY}


class InvalidCallError(Exception):
    """The model must be told this, and nothing may run."""


class UnknownOutcomeError(Exception):
    """The call was cut off, and may or may not have taken effect."""


@dataclass(frozen=True, slots=True)
class Call:
    """One use of a tool. After a crash the tool is run again with an equal `Call`."""

    id: str  # Ours, unique for ever: providers' ids repeat.
    sandbox: Sandbox
    boot: str  # The sandbox's boot id when the call was recorded as started.
    max_characters: int  # How much of a result the model's window has room for.
    entry: Entry  # The call's own, which leads to its run and its conversation.


@dataclass(frozen=True, slots=True)
class Proposal:
    """What an approval card shows."""

    action: str  # "Run a command"
    target: str  # The command or the path.
    risk: str  # One sentence.
    diff: str = ""
    arguments: str = ""  # A JSON object, where the target does not say it all.
    owner: dict[str, str] | None = None  # The id and name of the only person who may approve.
    occasion: str = ""  # "Approve similar" holds only while this stays the same.


@dataclass(frozen=True, slots=True)
class Tool(Generic[Arguments]):
    """By default it only reads, in the sandbox: it needs no approval and runs beside others."""

    name: str
    description: str
    arguments: type[Arguments]

    # How a call gets its result: by exactly one of these.
    run: Callable[[Call, Arguments], Awaitable[Result]] | None = None
    _: KW_ONLY
    # Within one transaction, where it settles the call or has it await subagents.
    act: Callable[[Change, Run, Entry, Arguments], None] | None = None
    questions: Callable[[Arguments], list[Question]] | None = None  # A person answers them.

    # Whether it may go ahead. One that needs approval says what it would do, and runs alone.
    propose: Callable[[Sandbox, Arguments], Awaitable[Proposal]] | None = None
    asks: frozenset[Permissions] = IN_ASK

    # What `run` needs, and what happens if it is cut off.
    sandboxed: bool = True
    repeatable: bool = True  # Running it again after a crash attaches to it, or does no harm.
    stop: Callable[[Call], Awaitable[Result]] | None = None  # Returns what it had done.

    # Where any of the above depends on the call, this returns the tool as it is for that one.
    variant: "Callable[[Entry, Arguments], Awaitable[Tool[Arguments]]] | None" = None

    @property
    def changes_folder(self) -> bool:
        return self.sandboxed and self.propose is not None

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, _schema(self.arguments))


@cache
def _schema(arguments: type[BaseModel]) -> dict[str, Any]:
    schema = arguments.model_json_schema()
    return {"required": [], **_plain(schema, schema.get("$defs", {}))}


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Inline references, which some servers cannot read, and drop what only costs tokens."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    plain = {k: v for k, v in schema.items() if k not in ("title", "$defs", "additionalProperties")}
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if "properties" in plain:
        plain["properties"] = {k: _plain(v, definitions) for k, v in plain["properties"].items()}
    return plain
