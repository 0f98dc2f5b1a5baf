"""Clones a repository for a sandbox, in a bubblewrap of its own that commands cannot reach.

The clone is made aside and renamed into place, so /workspace is either empty or complete.
"""

import asyncio
import re
import shutil
import socket
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from core import hosts
from core.errors import RefusalError
from core.repositories import repository_host
from sandboxes import disk, limits, programs
from sandboxes.client import CLONE_SECONDS
from sandboxes.instances import Instance
from sandboxes.network.proxy import Proxy
from sandboxes.network.rules import Rulebook, Rules
from sandboxes.supervisor.protocol import WORKSPACE, Message, RefusedError, decode, encode

CHECK_SECONDS = 1
NOT_EMPTY = "The folder already has files in it, so nothing was cloned."
DENIED = r"Authentication failed|could not read (Username|Password)|returned error: 40[13]"
CAUSES = {
    r"not found|returned error: 404|is this a git repository": (
        "There is no Git repository at that address. If it is private, check the token."
    ),
    r"too slow": "The Git server is too slow: it has stopped sending.",
    r"certificate": "The Git server's certificate is not trusted.",
}


class Errand(NamedTuple):
    """Work for a program that holds a token."""

    program: str
    verb: str  # It completes “Git could not … the repository”.
    folder: Path  # Its /workspace.
    request: Message


class Clones:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._under_way: dict[str, tuple[str, asyncio.Task[None]]] = {}

    def is_under_way(self, instance: Instance) -> bool:
        return instance.key in self._under_way

    async def clone(self, instance: Instance, toolbox: Path, request: Message) -> None:
        while under_way := self._under_way.get(instance.key):
            if under_way[0] == request["id"]:
                return await asyncio.shield(under_way[1])
            await asyncio.wait([under_way[1]])
        task = asyncio.create_task(self._clone(instance, toolbox, request["url"], request["token"]))
        self._under_way[instance.key] = (request["id"], task)
        task.add_done_callback(lambda _: self._under_way.pop(instance.key))
        return await asyncio.shield(task)

    async def _clone(self, instance: Instance, toolbox: Path, url: str, token: str) -> None:
        _own_host(url, token)
        if instance.is_linked:
            raise RefusedError("Nothing can be cloned into a linked folder.")
        origin, draft = instance.folder / "cloned-from", instance.folder / f"clone-{uuid4()}"
        if instance.workspace.exists() and any(instance.workspace.iterdir()):
            if origin.exists() and origin.read_text() == url:
                return
            raise RefusedError(NOT_EMPTY)
        await _discard_drafts(instance)
        try:
            instance.make_folders(draft)
            errand = Errand("cloner.py", "clone", draft, {"url": url, "token": token})
            await run(errand, instance, toolbox, self._rulebook)
            _install(instance, draft, origin, url)
        finally:
            await _discard_drafts(instance)


async def run(errand: Errand, instance: Instance, toolbox: Path, rulebook: Rulebook) -> Any:
    """Run the program with a way to its Git server. Return its value, or refuse with the cause."""
    token = errand.request["token"]
    own = str(hosts.Destination(_own_host(errand.request["url"], token), None))

    async def rules() -> Rules:
        listed = await rulebook.read(instance.workspace_id)
        return listed._replace(allowed=[own, *listed.allowed])

    refusals: list[str] = []
    ended = await _run(toolbox, errand, Proxy(rules, refusals.append))
    if ended["code"]:
        cause = refusals[-1] if refusals else _cause(ended["complaint"], token, errand.verb)
        raise RefusedError(cause)
    return ended.get("value")


def _own_host(url: str, token: str) -> str:
    try:
        return repository_host(url, token).host
    except RefusalError as refusal:
        raise RefusedError(refusal.message) from None


async def _run(toolbox: Path, errand: Errand, proxy: Proxy) -> Message:
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            cloner = programs.start(
                errand.program,
                theirs.fileno(),
                toolbox=toolbox,
                imports=["cloner.py"],
                writable={WORKSPACE: errand.folder},
                descriptors=[theirs.fileno()],
            )
        try:
            _, descriptors, _, _ = await asyncio.to_thread(socket.recv_fds, ours, 1, 1)
            if not descriptors:
                raise OSError("Git could not be started")
            reader, writer = await asyncio.open_unix_connection(sock=ours.dup())
            with socket.socket(fileno=descriptors[0]) as listener, closing(writer):
                writer.write(encode(errand.request))
                serving = asyncio.create_task(proxy.serve(listener))
                try:
                    return decode(await _within_limits(reader, errand.folder))
                finally:
                    serving.cancel()
                    await asyncio.wait([serving])
        finally:
            ours.shutdown(socket.SHUT_RDWR)  # The cloner ends with this, as with a dead host.
            await asyncio.to_thread(cloner.wait)


async def _within_limits(cloner: asyncio.StreamReader, draft: Path) -> bytes:
    deadline = time.monotonic() + CLONE_SECONDS
    while time.monotonic() < deadline:
        line = None
        with suppress(TimeoutError):
            line = await asyncio.wait_for(cloner.readline(), CHECK_SECONDS)
        if await disk.size(draft) > limits.DISK:
            limit = limits.megabytes(limits.DISK)
            raise RefusedError(f"The repository is too large: a sandbox holds {limit}.")
        if line is not None:
            return line
    raise RefusedError(f"The clone is too slow: it took over {CLONE_SECONDS // 60} minutes.")


def _cause(complaint: str, token: str, verb: str) -> str:
    said = complaint.strip().rpartition("\n")[2]
    unquoted = re.sub(r"'https?://\S*'", "", said)  # The address itself may hold any word.
    if re.search(DENIED, unquoted):
        if token:
            right = "write to" if verb == "push to" else "read"
            return f"The Git server refused the token. Check that it can {right} this repository."
        return "The Git server asks for a token. The repository is private, or does not exist."
    for pattern, cause in CAUSES.items():
        if re.search(pattern, unquoted):
            return cause
    if secret := token.rpartition(":")[2]:
        said = said.replace(secret, "[token]")
    return f"Git could not {verb} the repository ({said.removeprefix('fatal: ')[:300]})."


def _install(instance: Instance, draft: Path, origin: Path, url: str) -> None:
    # A running sandbox would keep the old folder. Nothing is awaited, so none can start meanwhile.
    instance.end()
    origin.write_text(url)
    try:
        draft.rename(instance.workspace)
    except OSError:
        origin.unlink()
        raise RefusedError(NOT_EMPTY) from None


async def _discard_drafts(instance: Instance) -> None:
    for draft in instance.folder.glob("clone-*"):
        await asyncio.to_thread(shutil.rmtree, draft, ignore_errors=True)
