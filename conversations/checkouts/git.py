"""Clones, pushes and syncs a checkout. Each is safe to repeat, and refuses with `RefusedError`."""

import re
from dataclasses import dataclass, replace
from uuid import uuid4

from conversations.changes import changing
from conversations.checkouts import scripts
from conversations.checkouts.models import Checkout
from conversations.models import Entry
from core.database import database
from core.errors import RefusalError
from sandboxes.client import Remote, Sandbox, Tips
from sandboxes.models import private_hosts
from sandboxes.supervisor.protocol import RefusedError
from workspaces.github.client import git_access
from workspaces.github.models import Repository

SECONDS = 600
ROOM = 4000
COMMIT = re.compile(r"^[0-9a-f]{40}$", re.MULTILINE)
DISCONNECTED = "The project is no longer connected to a repository. Connect it in its settings."


@dataclass(frozen=True)
class Pushed:
    commit: str
    theirs: int  # Commits that others had pushed to the branch, which were merged in first.
    uncommitted: str  # What was left behind, as `git status --short` shows it.


@dataclass(frozen=True)
class Synced:
    from_base: int
    theirs: int
    pushed: bool
    held_back: bool  # It was not pushed, since that would publish the checkout's own commits.


@dataclass(frozen=True)
class Fetched:
    """A checkout that has all of both branches, as they just were on the server."""

    sandbox: Sandbox
    remote: Remote
    tips: Tips

    async def run(self, script: str, **variables: str) -> str:
        tips = {"BASE_TIP": self.tips["base"], "BRANCH_TIP": self.tips["branch"]}
        return await _run(self.sandbox, self.remote, script, **tips, **variables)

    async def merge(self, branch: str, tip: str, call: Entry | None) -> int:
        """Return how many commits it brought. `call` is marked first, as conflicts are refusals."""
        said = await self.run(scripts.BEFORE_MERGE, TIP=tip or "HEAD")
        if count := int(said.rpartition("\n")[2]):
            if call:
                await database(_mark_merging, call)
            await self.run(scripts.MERGE, NAME=f"origin/{branch}", TIP=tip)
        return count


async def clone(checkout: Checkout) -> None:
    """Fill its folder with its branch, unless that has been done."""
    if checkout.cloned:
        return
    creator = await database(lambda: checkout.conversation.creator)
    fetched = await _fetch(checkout)
    author = f"{creator.name} (via CubePlex)"
    await fetched.run(scripts.START, AUTHOR=author, ADDRESS=creator.email, URL=fetched.remote.url)
    await note(checkout, cloned=True)


async def push(checkout: Checkout, call: Entry | None = None) -> Pushed:
    """Push its commits, after merging any that others have pushed to its branch."""
    await clone(checkout)
    fetched = await _fetch(checkout)
    theirs = await fetched.merge(checkout.branch, fetched.tips["branch"], call)
    commit, uncommitted = await _send(checkout, fetched)
    return Pushed(commit, theirs, uncommitted)


async def sync(checkout: Checkout, call: Entry) -> Synced:
    """Merge the base branch in, and push that to a branch that is on the server already.

    Only merges are pushed: new work needs its own approval, and a draft to arrive in.
    """
    await clone(checkout)
    fetched = await _fetch(checkout)
    theirs = await fetched.merge(checkout.branch, fetched.tips["branch"], call)
    from_base = await fetched.merge(checkout.base, fetched.tips["base"], call)
    before = fetched.tips["branch"]
    held_back = bool(before and await fetched.run(scripts.UNPUBLISHED))
    pushed = bool(before and not held_back) and (await _send(checkout, fetched))[0] != before
    return Synced(from_base, theirs, pushed, held_back)


async def note(checkout: Checkout, **fields: object) -> None:
    await database(Checkout.objects.filter(pk=checkout.pk).update, **fields)
    for name, value in fields.items():
        setattr(checkout, name, value)


def _mark_merging(call: Entry) -> None:
    with changing(call.conversation_id, even_frozen=True) as change:
        call.refresh_from_db(fields=["details"])  # Another worker may have taken it over.
        change.update(call, details=call.details | {"merged": True})


async def _fetch(checkout: Checkout) -> Fetched:
    sandbox = await database(lambda: checkout.sandbox)
    remote, id = await _remote(checkout), str(uuid4())
    known = COMMIT.findall(await _run(sandbox, remote, scripts.KNOWN))
    fetched = Fetched(sandbox, remote, await sandbox.fetch(id, remote, known))
    try:
        bundle = sandbox.log(id) if fetched.tips["bundled"] else ""
        await fetched.run(scripts.RECEIVE, BUNDLE=bundle)
    finally:
        await sandbox.erase_logs([id])
    return fetched


async def _send(checkout: Checkout, fetched: Fetched) -> tuple[str, str]:
    """Return the branch's commit, and what is not committed."""
    said = await fetched.run(scripts.PACK)
    if not (found := COMMIT.search(said)):
        raise RefusedError(f"Git did not name the commit to push: {said}")
    commit, bundle = found[0], scripts.OUTGOING if scripts.OUTGOING in said else ""
    if not (bundle or fetched.tips["branch"]):
        raise RefusedError(f"{checkout} has no commit that {checkout.base} lacks. Commit first.")
    if commit != fetched.tips["branch"]:
        await fetched.sandbox.push(fetched.remote, commit, bundle)
    await note(checkout, pushed=True)
    return commit, await fetched.run(scripts.AFTER_PUSH, COMMIT=commit)


async def _remote(checkout: Checkout) -> Remote:
    repository = await database(Repository.objects.filter(project=checkout.project_id).first)
    if repository is None:
        raise RefusedError(DISCONNECTED)
    if not (checkout.cloned or checkout.set_up) and checkout.base != repository.base_branch:
        await note(checkout, base=repository.base_branch)
    try:
        url, token = await git_access(repository, await database(private_hosts))
    except RefusalError as refusal:
        raise RefusedError(refusal.message) from None
    return Remote(url, token, checkout.branch, checkout.base)


async def _run(sandbox: Sandbox, remote: Remote, script: str, **variables: str) -> str:
    plain = replace(sandbox, variables={"BRANCH": remote.branch, "BASE": remote.base, **variables})
    boot, id = await plain.wake(), str(uuid4())
    ran = await plain.run(id, boot, scripts.OPENING + script, timeout=SECONDS, room=ROOM)
    await plain.erase_logs([id])
    said = sandbox.redact("\n[…]\n".join(filter(None, [ran["head"], ran["tail"]]))).rstrip()
    if ran["code"] != 0:
        raise RefusedError(said or f"Git did not finish ({ran['ending'].replace('_', ' ')}).")
    return said
