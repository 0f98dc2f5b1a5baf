"""Checks a batch of calls before any runs: each is refused, held for a person, or let by."""

from dataclasses import asdict

from agents.parsing import Invalid, Parsed
from agents.tools.tool import Proposal
from conversations.cards import open_card
from conversations.leases import Lease, holding
from conversations.statuses import CardKind, EntryStatus, RunStatus
from sandboxes.client import Sandbox
from workspaces.models import Permissions

READ_ONLY = "This conversation is in Read only mode, so nothing was run."


async def proposals(
    calls: list[Parsed], permissions: str, sandbox: Sandbox
) -> list[tuple[Parsed, Proposal]]:
    """Return the calls that cannot just go ahead, with what each would do."""
    return [
        (call, await call.tool.propose(sandbox, call.arguments))
        for call in calls
        if call.tool.propose and call.entry.status != EntryStatus.RUNNING
        if _is_forbidden(call, permissions)
        or (permissions in call.tool.asks and not call.entry.details.get("approved"))
    ]


def review(
    lease: Lease,
    invalid: list[Invalid],
    proposed: list[tuple[Parsed, Proposal]],
    asking: list[Parsed],
) -> bool:
    """Store the verdicts, and return whether the run goes on rather than waits for a person."""
    with holding(lease) as (change, run):
        permissions = change.conversation.permissions_for(change.turn)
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
            elif likeness in run.allowed or permissions not in call.tool.asks:
                change.update(call.entry, details=call.entry.details | {"approved": True})
            else:
                open_card(change, run, call.entry, CardKind.APPROVAL, asdict(proposal), likeness)
        return run.status != RunStatus.WAITING


def _is_forbidden(call: Parsed, permissions: str) -> bool:
    return permissions == Permissions.READ_ONLY and permissions not in call.tool.asks
