"""Checks a batch of calls before any runs: each is refused, held for a person, or let by."""

from dataclasses import asdict, dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from agents.connectors import calling
from agents.tools import TOOLS
from agents.tools.tool import InvalidCallError, Proposal, Tool
from conversations.cards import open_card
from conversations.leases import Lease, holding
from conversations.models import Entry
from conversations.statuses import CardKind, EntryStatus, RunStatus
from core.database import database
from core.text import storable
from workspaces.models import Permissions

READ_ONLY = "This conversation is in Read only mode, so nothing was run."


@dataclass(frozen=True)
class Parsed:
    entry: Entry
    tool: Tool[Any]
    arguments: BaseModel


async def parse(entry: Entry, offered: list[str]) -> Parsed:
    name, text = entry.blocks[0]["name"], entry.blocks[0]["text"]
    if name in offered and calling.is_call(name):
        return Parsed(entry, *await database(calling.resolve, entry))
    if name not in offered or name not in TOOLS:
        tools = ", ".join(offered) or "none"
        raise InvalidCallError(
            f"There is no tool named “{name[:100]}” here. The tools are: {tools}."
        )
    try:
        return Parsed(entry, TOOLS[name], TOOLS[name].arguments.model_validate_json(text or "{}"))
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}"
            for fault in error.errors()[:10]
        )
        advice = "If they were cut off, send less in one call."
        raise InvalidCallError(
            storable(f"The arguments are not valid, so nothing ran. {faults[:1000]}. {advice}")
        ) from None


def needs_review(call: Parsed, permissions: str) -> bool:
    if call.tool.propose is None or call.entry.status == EntryStatus.RUNNING:
        return False
    if _is_forbidden(call, permissions):
        return True
    return _asks(call, permissions) and not call.entry.details.get("approved")


def _asks(call: Parsed, permissions: str) -> bool:
    return permissions == Permissions.ASK or call.tool.always_asks


def review(
    lease: Lease,
    invalid: list[tuple[Entry, str]],
    proposed: list[tuple[Parsed, Proposal]],
    asking: list[Parsed],
) -> bool:
    """Store the verdicts, and return whether the run goes on rather than waits for a person."""
    with holding(lease) as (change, run):
        permissions = change.conversation.effective_permissions
        for entry, why in invalid:
            if entry.status == EntryStatus.RUNNING:  # A worker began it while it was valid.
                change.settle_call(entry, EntryStatus.UNKNOWN, "")
            else:
                change.settle_call(entry, EntryStatus.FAILED, why)
        for call in asking:
            if call.tool.questions:
                content = {"questions": call.tool.questions(call.arguments)}
                open_card(change, run, call.entry, CardKind.QUESTION, content)
        for call, proposal in proposed:
            likeness = f"{call.tool.name}{proposal.occasion} {proposal.target}"
            if _is_forbidden(call, permissions):
                change.settle_call(call.entry, EntryStatus.FAILED, READ_ONLY)
            elif likeness in run.allowed or not _asks(call, permissions):
                change.update(call.entry, details=call.entry.details | {"approved": True})
            else:
                open_card(change, run, call.entry, CardKind.APPROVAL, asdict(proposal), likeness)
        return run.status != RunStatus.WAITING


def _is_forbidden(call: Parsed, permissions: str) -> bool:
    return permissions == Permissions.READ_ONLY and not call.tool.harmless
