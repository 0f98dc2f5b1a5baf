"""Opens and rereads a pull request, and switches it between draft and ready."""

from uuid import UUID

from asgiref.sync import async_to_sync

from conversations import board
from conversations.changes import changing, check_changeable
from conversations.models import Conversation
from conversations.pulls import records
from conversations.pulls.models import OPEN, PullRequest, PullRequestLink, PullState
from conversations.statuses import ConversationStatus
from core.database import database
from core.errors import RefusalError
from sandboxes.models import private_hosts
from workspaces.github.answers import GitHubError
from workspaces.github.client import GitHub
from workspaces.github.models import Repository

MUTATION = "mutation($id: ID!) { %s(input: {pullRequestId: $id}) { pullRequest { isDraft } } }"
SWITCHES = {
    PullState.DRAFT: MUTATION % "convertPullRequestToDraft",
    PullState.READY: MUTATION % "markPullRequestReadyForReview",
}
STATUSES = {
    PullState.DRAFT: ConversationStatus.ACTIVE,
    PullState.READY: ConversationStatus.UNDER_REVIEW,
}


async def client(repository: Repository) -> GitHub:
    return GitHub(repository, await database(private_hosts))


def set_state(*, conversation: Conversation, state: PullState) -> PullRequestLink:
    """A person marks it ready, or resumes work on it."""
    check_changeable(conversation)
    if (pull := records.find(conversation.pk)) is None:
        sentence = "This conversation has no pull request. Ask the agent to open one."
        raise RefusalError("no_pull_request", sentence, status=409)
    pull = async_to_sync(switch)(pull, state)
    if pull.state not in OPEN:
        sentence = f"Pull request {pull} is {pull.state}. Ask the agent to open another."
        raise RefusalError("pull_request_closed", sentence, status=409)
    with changing(conversation.pk) as change:
        if (shown := change.conversation.pull_request) and shown["state"] == state:
            board.move(change, STATUSES[state])  # It may have been moved by hand since.
    return records.link(pull)


async def switch(pull: PullRequest, state: PullState) -> PullRequest:
    """Make it a draft or ready, unless GitHub says that it is so already, or is not open."""
    github = await client(pull.repository)
    seen = await _read(github, pull)
    if seen.state == state or seen.state not in OPEN:
        return await database(records.store_read, pull, seen)
    await github.graphql(SWITCHES[state], id=seen.node_id)
    seen = seen._replace(state=state, etag="")
    return await database(records.store_own, pull.conversation_id, pull.repository, seen)


async def reread(pull: PullRequest) -> None:
    try:
        seen = await _read(await client(pull.repository), pull)
    except RefusalError as refusal:
        await database(records.store_read, pull, None, refusal.message)
    else:
        await database(records.store_read, pull, seen)


async def find_open(
    conversation_id: UUID, repository: Repository, branch: str
) -> PullRequest | None:
    """Ask GitHub, since a person or a worker that then died may have opened one."""
    github, owner = await client(repository), repository.name.partition("/")[0]
    known = await database(records.find, conversation_id)
    found = [
        records.seen_in(each)
        async for each in github.each("/pulls", head=f"{owner}:{branch}", state="open")
    ]
    if known and known.repository_id == repository.pk:
        if same := [each for each in found if each.number == known.number]:
            return await database(records.store_read, known, same[0])
        if known.state in OPEN:
            await reread(known)
    if not found:
        return None
    return await database(records.store_own, conversation_id, repository, found[0])


async def open_draft(conversation_id: UUID, repository: Repository, **fields: str) -> PullRequest:
    github = await client(repository)
    answer = await github.rest("POST", "/pulls", json=fields | {"draft": True})
    return await database(records.store_own, conversation_id, repository, records.seen_in(answer))


async def describe(pull: PullRequest, **fields: str) -> None:
    await (await client(pull.repository)).rest("PATCH", f"/pulls/{pull.number}", json=fields)


async def _read(github: GitHub, pull: PullRequest) -> records.Seen:
    try:
        changed = await github.if_changed(f"/pulls/{pull.number}", pull.etag)
    except GitHubError as error:
        lost = GitHubError(f"GitHub has no pull request {pull}, or the credentials cannot see it.")
        raise (lost if error.answered == 404 else error) from None
    if changed:
        return records.seen_in(*changed)
    return records.Seen(pull.number, pull.node_id, PullState(pull.state), pull.etag)
