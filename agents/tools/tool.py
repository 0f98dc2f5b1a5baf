"""What a tool is: the contract between the agent's loop and each thing that it can do."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from conversations.changes import Change
from conversations.details import Question
from conversations.models import Entry, Run
from providers.exchange import Result, ToolSpec
from sandboxes.client import Sandbox

Arguments = TypeVar("Arguments", bound=BaseModel)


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
    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Call, Arguments], Awaitable[Result]] | None  # None: a person gives the result.
    # A tool that changes something says what; one that only reads has no proposal.
    propose: Callable[[Sandbox, Arguments], Awaitable[Proposal]] | None = None
    # Ends a call that is under way, and returns what it had done.
    stop: Callable[[Call], Awaitable[Result]] | None = None
    questions: Callable[[Arguments], list[Question]] | None = None
    # Carries a call out within one transaction, where it settles it or has it await subagents.
    act: Callable[[Change, Run, Entry, Arguments], None] | None = None
    sandboxed: bool = True
    repeatable: bool = True  # Running it again after a crash attaches to it, or does no harm.
    always_asks: bool = False  # Its proposal waits for a person in Auto mode too.
    harmless: bool = False  # It only reads, so Read only allows it even if it is proposed.
    # Where only some calls need approval, this returns the tool as it is for one call.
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
