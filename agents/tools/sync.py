"""The tool that brings the base branch into a conversation's own."""

from agents.offers import Offer, Setting
from agents.tools.arguments import ToolArguments
from agents.tools.results import counted, fitted
from agents.tools.tool import Call, Proposal, Tool
from conversations.checkouts import git
from conversations.checkouts.models import Checkout
from core.database import database
from providers.exchange import Result
from sandboxes.client import Sandbox

DESCRIPTION = (
    "Fetch, and merge in the base branch and what others pushed to yours. "
    "If your branch has been pushed before, this pushes the merge, but no other commit."
)


class Arguments(ToolArguments):
    pass


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    checkout = await database(Checkout.objects.get, pk=call.sandbox.key)
    synced, base = await git.sync(checkout, call.entry), f"`{checkout.base}`"
    said = [f"The branch is up to date with {base}."]
    if synced.from_base:
        said = [f"Merged {counted(synced.from_base, 'commit')} from {base}."]
    if synced.theirs:
        said.append(f"Merged {counted(synced.theirs, 'commit')} that others pushed to the branch.")
    if synced.pushed:
        said.append(f"Pushed `{checkout.branch}`.")
    if synced.held_back:
        said.append("Nothing was pushed: the branch has new work, which a Sync does not publish.")
    return Result(" ".join(said))


async def propose(sandbox: Sandbox, arguments: Arguments) -> Proposal:
    risk = "It changes files, and pushes the merge if the branch is on GitHub already."
    return Proposal("Sync the branch", "Merge in the base branch", risk)


def offer(setting: Setting) -> Offer | None:
    return Offer(tools=[TOOL.spec]) if setting.pushes else None


TOOL = Tool("sync", DESCRIPTION, Arguments, run, propose=propose)
