"""The steps that a checkout adds to a run: making it when first needed, and leading a Sync."""

from dataclasses import dataclass

from agents.calls import Ending, room_for_each
from agents.tools import TOOLS, sync
from conversations.changes import Change
from conversations.checkouts import git, syncing
from conversations.checkouts.models import Checkout
from conversations.details import Details, Failure, failure
from conversations.models import Entry, Run
from conversations.statuses import EntryKind, EntryStatus
from core.database import database
from core.text import shortened, storable
from providers.exchange import Block, text_of
from sandboxes.client import SandboxRestartedError, SandboxUnavailableError
from sandboxes.preparation import set_up
from sandboxes.supervisor.protocol import RefusedError
from workspaces.models import Permissions

SET_UP_FAILED = "Nothing ran. The checkout is there, so you can repeat the call.\n"


@dataclass(frozen=True)
class Prepare:
    """These calls need the checkout, which is not ready."""

    checkout: Checkout
    calls: list[Entry]
    script: str


def preparation(change: Change, calls: list[Entry]) -> Prepare | None:
    checkout = change.conversation.root.checkout
    if checkout is None or (checkout.cloned and checkout.set_up):
        return None
    if not (waiting := [call for call in calls if _is_sandboxed(call)]):
        return None
    if change.conversation.permissions_for(change.turn) == Permissions.READ_ONLY:  # No commands.
        return None if checkout.cloned else Prepare(checkout, waiting, "")
    return Prepare(checkout, waiting, checkout.project.setup_script or ":")


async def prepare(step: Prepare) -> list[Ending] | Failure:
    """Return the calls that a failed set-up script ends, or why there is no checkout."""
    checkout = step.checkout
    try:
        await git.clone(checkout)
        if not step.script:
            return []
        sandbox = await database(lambda: checkout.sandbox)
        worked, log = await set_up(sandbox, "setup", await sandbox.wake(), step.script)
    except (RefusedError, SandboxRestartedError, SandboxUnavailableError) as error:
        return failure("not_cloned", storable(f"The checkout could not be made. {error}"))
    await git.note(checkout, set_up=True)
    said = SET_UP_FAILED + storable(log)
    return [
        Ending(call, EntryStatus.FAILED, shortened(said, call.details["room"]))
        for call in ([] if worked else step.calls)
    ]


def lead_sync(change: Change, run: Run, window: int) -> bool:
    """Make a Sync's call and report it, with no model. Return whether the turn is then over.

    A call that fails, as on conflicts, is left for the model to read like one of its own.
    """
    if run.steps or not change.conversation.checkout_id:
        return False
    entries = list(run.entries.order_by("number")[:4])
    if not entries or (entries[0].kind, entries[0].text) != (EntryKind.MESSAGE, syncing.WORDS):
        return False
    match entries[1:]:
        case []:
            call: Block = {"type": "call", "name": sync.TOOL.name, "text": "{}"}
            _reply(change, call)
            details = Details(room=room_for_each(1, window), approved=True)
            change.add(EntryKind.TOOL, status=EntryStatus.PENDING, blocks=[call], details=details)
        case [_, made, *told] if (made.kind, made.status) == (EntryKind.TOOL, EntryStatus.DONE):
            if not told:
                _reply(change, {"type": "text", "text": text_of(made.blocks, "result")})
            return True
    return False


def _reply(change: Change, block: Block) -> None:
    reply = change.add(EntryKind.REPLY, blocks=[block], details=Details(view=change.seq))
    change.settle(reply, EntryStatus.DONE)


def _is_sandboxed(call: Entry) -> bool:
    tool = TOOLS.get(call.blocks[0]["name"])
    return tool is None or tool.sandboxed  # A connector may run in the sandbox.
