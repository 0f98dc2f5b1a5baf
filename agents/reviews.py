"""Takes a pull request back to draft when the agent changes a branch that is under review.

An edit is known in advance. A command may only be reading, to answer a reviewer, so it is judged
by whether it leaves commits to push. Either way the draft comes before anything reaches GitHub.
"""

from contextlib import suppress
from shlex import quote
from uuid import uuid4

from conversations.checkouts import syncing
from conversations.models import Conversation, Entry
from conversations.pulls import actions, records
from conversations.pulls.models import PullRequest, PullState
from conversations.statuses import EntryKind
from core.database import database
from sandboxes.client import Sandbox
from sandboxes.snapshots import FAULTS

SECONDS = 30


def is_under_review(conversation: Conversation) -> bool:
    return bool(conversation.pull_request and conversation.pull_request["state"] == PullState.READY)


def is_edit(arguments: object) -> bool:
    """A tool that changes a file names it in `path`, which is absolute outside /workspace."""
    return not getattr(arguments, "path", "/").startswith("/")


async def withdraw_if_changed(call: Entry, sandbox: Sandbox, *, editing: bool = False) -> None:
    """Raises `RefusalError` if it must become a draft and GitHub will not have that."""
    if found := await database(_at_stake, call):
        pull, branch = found
        if editing or await _has_unpushed(sandbox, branch):
            await actions.switch(pull, PullState.DRAFT)


def _at_stake(call: Entry) -> tuple[PullRequest, str] | None:
    """Return the ready pull request and its branch, unless the turn is a Sync and no more."""
    root = Conversation.objects.get(pk=call.conversation_id).root
    pull = records.find(root.pk)
    if not (pull and pull.state == PullState.READY and root.checkout):
        return None
    said = root.entries.filter(kind=EntryKind.MESSAGE, run__isnull=False, run__ended_at=None)
    return None if {each.text for each in said} == {syncing.WORDS} else (pull, root.checkout.branch)


async def _has_unpushed(sandbox: Sandbox, branch: str) -> bool:
    id, commits = str(uuid4()), quote(f"refs/remotes/origin/{branch}..refs/heads/{branch}")
    with suppress(*FAULTS):  # Then nothing can be pushed either.
        command = f'test -z "$(git rev-list -1 {commits})"'
        ran = await sandbox.run(id, await sandbox.wake(), command, timeout=SECONDS, room=100)
        await sandbox.erase_logs([id])
        return ran["code"] != 0
    return False
