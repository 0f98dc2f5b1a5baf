"""Fetches and pushes as pid 1 of a sandbox of its own: `python -m sandboxes.carrier SOCKET_FD`.

It works in a bare mirror that no command can reach. Commits come and go as bundles, which hold
neither hooks nor configuration.
"""

import subprocess
from functools import partial
from pathlib import Path

from sandboxes import cloner
from sandboxes.supervisor.protocol import WORKSPACE, Message

BUNDLE = Path(WORKSPACE, "passing.bundle")


class GitError(Exception):
    """With Git's last words."""


def carry(request: Message) -> Message:
    try:
        for lock in Path(WORKSPACE).rglob("*.lock"):  # Left by a Git that was killed.
            lock.unlink()
        _git("init", "--bare", "--quiet")
        if request["commit"]:
            _push(request)
            return {"code": 0}
        return {"code": 0, "value": _fetch(request)}
    except GitError as error:
        return {"code": 1, "complaint": str(error)}


def _fetch(request: Message) -> Message:
    """Return both branches' tips, and bundle what the sandbox lacks of them."""
    remote = partial(_remote, request)
    base, branch = (f"refs/heads/{request[name]}" for name in ("base", "branch"))
    listed = remote("ls-remote", base, branch).split()
    found = [ref for ref in (base, branch) if ref in listed]
    if base not in found:
        raise GitError(f"it has no branch named {request['base']}")
    remote("fetch", *(f"+{ref}:{ref}" for ref in found))
    tips = {ref: _git("rev-parse", ref) for ref in found}
    wanted = ["--ignore-missing", *found, *(f"^{commit}" for commit in request["known"])]
    if bundled := bool(_git("rev-list", "-1", *wanted)):
        _git("bundle", "create", "--quiet", str(BUNDLE), *wanted)
    return {"base": tips[base], "branch": tips.get(branch, ""), "bundled": bundled}


def _push(request: Message) -> None:
    """It is never forced, so nobody's commits can be lost."""
    if BUNDLE.exists():
        _git("bundle", "unbundle", str(BUNDLE))
    _remote(request, "push", f"{request['commit']}:refs/heads/{request['branch']}")


def _remote(request: Message, verb: str, *refs: str) -> str:
    options, environment = cloner.access(request["url"], request["token"])
    return _git(*options, verb, "--quiet", "--", request["url"], *refs, environment=environment)


def _git(*words: str, environment: dict[str, str] = cloner.ENVIRONMENT) -> str:
    argv = ["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false", *words]
    environment = environment | {"GIT_DIR": WORKSPACE}
    git = subprocess.run(argv, env=environment, capture_output=True, text=True, errors="replace")
    if git.returncode:
        lines = git.stderr[-cloner.COMPLAINT_BYTES :].splitlines()
        rejected = [line.strip(" !") for line in lines if "rejected]" in line]
        raise GitError("\n".join(rejected or lines))
    return git.stdout.strip()


if __name__ == "__main__":
    cloner.serve(carry)
