"""The tool that pushes a conversation's branch, and opens or updates its pull request."""

import orjson
from pydantic import Field

from agents import reviews
from agents.offers import Offer, Setting
from agents.tools.arguments import SystemText, ToolArguments
from agents.tools.results import counted, fitted
from agents.tools.tool import Call, Proposal, Tool
from conversations.checkouts import git
from conversations.checkouts.models import Checkout
from conversations.pulls import actions, records
from conversations.pulls.models import PullState
from core.database import database
from core.errors import RefusalError
from providers.exchange import Result
from sandboxes.client import Sandbox
from workspaces.github.models import Repository

DESCRIPTION = """\
Push your commits, and open your draft pull request or update it. Set `ready` once the work is \
finished and checked, which hands it over for review. Changing it after that makes it a draft \
until you set `ready` again."""
UNTITLED = "There is no open pull request, so a title is needed. Nothing was pushed."


class Arguments(ToolArguments):
    title: SystemText = Field("", max_length=256, description="Needed to open one.")
    body: SystemText = Field("", max_length=60_000, description="What changed and why.")
    ready: bool = False


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    said: list[str] = []
    try:
        await _publish(call, arguments, said)
    except RefusalError as refusal:
        return Result("\n".join([*said, refusal.message]), failed=True)
    return Result("\n".join(said))


async def _publish(call: Call, arguments: Arguments, said: list[str]) -> None:
    """Each part is safe to repeat. `said` gathers what has been done, in case the next fails."""
    checkout = await database(Checkout.objects.get, pk=call.sandbox.key)
    repository = await database(Repository.objects.filter(project=checkout.project_id).first)
    if repository is None:
        raise RefusalError("not_connected", git.DISCONNECTED)
    texts = {"title": arguments.title.strip(), "body": arguments.body.strip()}
    texts = {name: call.sandbox.redact(text) for name, text in texts.items() if text}
    pull = await actions.find_open(checkout.conversation_id, repository, checkout.branch)
    if pull is None and "title" not in texts:
        raise RefusalError("invalid", UNTITLED)
    await reviews.withdraw_if_changed(call.entry, call.sandbox)  # GitHub may just have had news.
    said += _told(await git.push(checkout, call.entry), checkout)
    if pull is None:
        ends = {"head": checkout.branch, "base": checkout.base}
        pull = await actions.open_draft(checkout.conversation_id, repository, **ends, **texts)
    elif texts:
        await actions.describe(pull, **texts)
    pull = await database(records.find, checkout.conversation_id) or pull
    if arguments.ready:
        pull = await actions.switch(pull, PullState.READY)
    link = await database(records.link, pull)
    said.append(f"Pull request {pull} ({link['state']}): {link['url']}")


def _told(pushed: git.Pushed, checkout: Checkout) -> list[str]:
    said = [f"Pushed {checkout.branch} at {pushed.commit[:10]}."]
    if pushed.theirs:
        said.append(f"Merged {counted(pushed.theirs, 'commit')} that others pushed to it first.")
    if pushed.uncommitted:
        said.append(f"Not committed, so not pushed:\n{pushed.uncommitted}")
    return said


async def propose(sandbox: Sandbox, arguments: Arguments) -> Proposal:
    action = (
        "Push, and mark the pull request ready" if arguments.ready else "Push to a pull request"
    )
    return Proposal(
        action,
        arguments.title or "This task's pull request",
        "Everyone who can read the repository will see the commits and this text.",
        arguments=orjson.dumps({"body": arguments.body}).decode() if arguments.body else "",
        occasion=" ready" * arguments.ready,
    )


def offer(setting: Setting) -> Offer | None:
    return Offer(tools=[TOOL.spec]) if setting.pushes else None


TOOL = Tool("pull_request", DESCRIPTION, Arguments, run, propose=propose)
