"""How web and worker processes use a sandbox, by way of the sandbox host."""

import asyncio
import base64
import hashlib
import socket
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, TypedDict, TypeVar, cast
from uuid import UUID

from core import home
from core.errors import RefusalError
from core.text import storable
from sandboxes.streams import Channel, Chunks, Download, FileRefusalError
from sandboxes.supervisor.protocol import (
    LOGS,
    MAX_MESSAGE_BYTES,
    STALL_SECONDS,
    STDIO,
    Changed,
    FileInfo,
    Finished,
    Found,
    IfTaken,
    Listing,
    Message,
    Page,
    Port,
    RefusedError,
    decode,
    encode,
)

T = TypeVar("T")

HOST_SOCKET = home.SOCKETS / "sandboxd.sock"
PATIENCE_SECONDS = 15.0
REPLY_SECONDS = 60
SHORTEST_SECRET = 6  # Hiding "1" or "true" would garble all output.
COPY_SECONDS = 3  # The caller holds a database lock.
PORTS_SECONDS = 5  # The caller holds a request thread, and will ask again.
WAKE_SECONDS = 600  # The first wake may have to download the toolbox.
CLONE_SECONDS = 900
DESKTOP_SECONDS = 300  # It may have to start, and other actions may be ahead.
NO_HOST = "The sandbox host is not answering. Check that CubePlex is running, then try again."


class SandboxRestartedError(Exception):
    """The sandbox has restarted, so what became of an earlier operation cannot be known."""


class SandboxUnavailableError(RefusalError):
    """No sandbox can be reached."""

    def __init__(self, message: str) -> None:
        super().__init__("sandbox_unavailable", message, status=503)


@dataclass(frozen=True, slots=True)
class Remote:
    """A Git repository, the branch that a sandbox may push there, and the one it starts from."""

    url: str
    token: str = field(repr=False)
    branch: str
    base: str


class Tips(TypedDict):
    base: str
    branch: str  # Empty if the server has no such branch.
    bundled: bool


@dataclass(frozen=True, slots=True)
class Sandbox:
    """A handle on the sandbox whose key is this UUID. It holds no connection.

    An operation that changes something takes an `id` and a `boot` from `wake`. It happens at most
    once: asking again waits for the first. `room` bounds the characters that come back.
    """

    key: str
    folder: str = ""  # A folder of the server that is its /workspace, in place of its own.
    variables: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    workspace_id: str = ""  # Whose allow-list says what it may reach.

    def __post_init__(self) -> None:
        UUID(self.key)

    async def wake(self) -> str:
        """Start the sandbox if it is paused or new, and return its boot id."""
        return cast(str, await self._ask("wake", WAKE_SECONDS))

    async def restart(self) -> str:
        """End every process in the sandbox, keep its files, and return its new boot id."""
        await self._ask("pause")
        return await self.wake()

    async def pause(self) -> None:
        """End every process in the sandbox, if the host is there to do it."""
        await _ask_once({"op": "pause", "key": self.key}, PATIENCE_SECONDS)

    async def erase(self, *, keep: Iterable[str]) -> None:
        """End the sandbox and remove all that it holds, but for the logs of these commands."""
        await _ask_once({"op": "erase", "key": self.key, "keep": [*map(_name, keep)]}, WAKE_SECONDS)

    async def erase_logs(self, ids: Iterable[str]) -> None:
        request = {"op": "erase_logs", "key": self.key, "ids": [*map(_name, ids)]}
        await _ask_once(request, REPLY_SECONDS)

    async def copy_from(self, source: "Sandbox") -> None:
        """Give this new sandbox the files of another. This returns as the copy begins."""
        await _ask_once({"op": "copy", "key": self.key, "source": source.key}, COPY_SECONDS)

    async def clone(self, id: str, url: str, token: str = "") -> None:
        """Clone a Git repository into the empty /workspace. Asking again with one id is safe."""
        await self._ask("clone", WAKE_SECONDS + CLONE_SECONDS, id=id, url=url, token=token)

    async def fetch(self, id: str, remote: Remote, known: list[str]) -> Tips:
        """Fetch both branches. What the `known` commits lack is left as a bundle at `log(id)`."""
        return cast(Tips, await self._carry(remote, id=_name(id), known=known))

    async def push(self, remote: Remote, commit: str, bundle: str) -> None:
        """Move the branch forward to a commit, which was fetched or is in the file `bundle`."""
        await self._carry(remote, commit=commit, outgoing=bundle)

    async def run(self, id: str, boot: str, command: str, *, timeout: float, room: int) -> Finished:
        """Run a bash command. Cancelling this leaves the command running."""
        fields = {"command": command, "timeout": timeout, "room": room, **_once(id, boot)}
        fields["variables"] = self.variables
        return cast(Finished, await self._ask("run", timeout + REPLY_SECONDS, **fields))

    async def stop(self, id: str, boot: str, *, room: int) -> Finished | None:
        """Kill a command and all that it started. None: it had not begun, and now never will."""
        return cast(Finished | None, await self._ask("stop", room=room, **_once(id, boot)))

    async def run_in_background(
        self, id: str, boot: str, command: str, *, timeout: float, **options: Any
    ) -> Finished | None:
        """Like `run`, but it ends with all that it started, and its result is saved.

        It also ends once its output matches `until`. With `detach`, this returns None at once.
        """
        fields = {"command": command, "timeout": timeout, "variables": self.variables, **options}
        wait = timeout + REPLY_SECONDS
        finished = await self._ask("run", wait, background=True, **fields, **_once(id, boot))
        return cast(Finished | None, finished)

    async def saved_result(self, id: str) -> Finished | None:
        """Return how a background command of any boot ended, if it did before its sandbox."""
        return cast(Finished | None, await self._ask("saved_result", id=_name(id)))

    async def read_log(self, id: str, offset: int) -> tuple[int, bytes]:
        """Return a log's size and up to 1 MB of it. A negative `offset` counts from its end."""
        request = {"op": "read_log", "key": self.key, "id": _name(id), "offset": offset}
        size, data = await _ask_once(request, PATIENCE_SECONDS)
        return size, base64.b64decode(data)

    def log(self, id: str) -> str:
        """Return where commands can read a command's output."""
        return f"{LOGS}/{_name(id)}.log"

    async def write(self, id: str, boot: str, path: str, content: str) -> Changed:
        return cast(Changed, await self._ask("write", path=path, new=content, **_once(id, boot)))

    async def edit(self, id: str, boot: str, path: str, old: str, new: str) -> Changed:
        changed = await self._ask("edit", path=path, old=old, new=new, **_once(id, boot))
        return cast(Changed, changed)

    async def stop_change(self, id: str, boot: str) -> Changed | None:
        """Let a write or an edit finish. None: it had not begun, and now never will."""
        return cast(Changed | None, await self._ask("stop", **_once(id, boot)))

    async def preview(self, path: str, old: str | None, new: str) -> str:
        """Return the diff that an edit would make, or a write if `old` is None."""
        return cast(str, await self._ask("preview", path=path, old=old, new=new))

    async def read(self, path: str, *, offset: int, limit: int, room: int) -> Page:
        return cast(Page, await self._ask("read", path=path, offset=offset, limit=limit, room=room))

    async def search(self, path: str, *, glob: str, pattern: str | None, room: int) -> Found:
        """Return the lines that match `pattern`, or without one the names of the files."""
        found = await self._ask("search", path=path, glob=glob, pattern=pattern, room=room)
        return cast(Found, found)

    async def info(self, path: str) -> FileInfo:
        return cast(FileInfo, await self._ask("info", path=path))

    async def listing(self, path: str) -> Listing:
        """Return what one folder holds, up to a limit."""
        return cast(Listing, await self._ask("listing", path=path))

    async def download(self, path: str, *, start: int = 0, stop: int | None = None) -> Download:
        """Open a file, or the slice of it from `start` to `stop`."""
        return Download(*await self._open("download", path=path, start=start, stop=stop))

    async def archive(self, path: str) -> Download:
        """Open what a folder holds as a tar stream. Links are stored, not followed."""
        return Download(*await self._open("archive", path=path))

    async def upload(
        self, path: str, chunks: Chunks, *, taken: IfTaken = "replace", version: str | None = None
    ) -> FileInfo:
        """Make a file, whole or not at all. With a `version`, only in place of that version."""
        stored = await self._send(chunks, "upload", path=path, taken=taken, version=version)
        return cast(FileInfo, stored)

    async def unpack(self, path: str, chunks: Chunks, *, mark: str) -> None:
        """Replace a folder with a zip's files and an empty one named `mark`, unless it has that."""
        await self._send(chunks, "unpack", path=path, mark=mark)

    async def add_part(self, upload: UUID, offset: int, chunks: Chunks) -> int:
        """Keep a part of a file that comes in several requests, and return the bytes held."""
        return cast(int, await self._send(chunks, "add_part", upload=upload.hex, offset=offset))

    async def join_parts(self, upload: UUID, path: str, *, size: int, taken: IfTaken) -> FileInfo:
        fields = {"upload": upload.hex, "path": path, "size": size, "taken": taken}
        return cast(FileInfo, await self._ask("join_parts", STALL_SECONDS, **fields))

    async def drop_parts(self, upload: UUID) -> None:
        await self._ask("drop_parts", upload=upload.hex)

    async def tunnel(self, to: int | str) -> socket.socket:
        """Connect to a local port or a unix socket's path. The sandbox stays awake meanwhile.

        The socket does not block, and is not for half-closing. Refuses with the code `paused` or
        `not_listening`.
        """
        return await self._persist(_open_tunnel, "tunnel", {"to": to})

    async def converse(self, command: str) -> socket.socket:
        """Start a bash command on the other end of a socket. Closing that ends the command."""
        fields = {"command": command, "variables": self.variables}
        return await self._persist(_open_tunnel, STDIO, fields)

    async def ports(self) -> list[Port]:
        """Return the ports that are listened on. Asking keeps a sandbox awake, but wakes none."""
        request = {"op": "ports", **self._identity()}
        try:
            return cast(list[Port], await _ask_once(request, PORTS_SECONDS))
        except FileRefusalError:
            return []

    async def ask_desktop(self, do: str, **fields: Any) -> Any:
        """`sandboxes.desktop` has what can be asked. It wakes no sandbox."""
        return await self._ask("desktop", DESKTOP_SECONDS, do=do, **fields)

    async def view_desktop(self, **fields: Any) -> socket.socket:
        return await self._persist(_open_tunnel, "desktop", {"do": "view", **fields})

    async def ask_recorder(self, action: str, **fields: Any) -> Any:
        """`sandboxes.snapshots` has the actions."""
        return await self._ask("recorder", WAKE_SECONDS, action=action, **fields)

    def redact(self, text: str) -> str:
        """Keep the values of secret variables out of what is stored and shown to a model."""
        for name, value in sorted(self.variables.items(), key=lambda pair: -len(pair[1])):
            if len(value) >= SHORTEST_SECRET:
                text = text.replace(value, f"[secret {name}]")
        return text

    async def _carry(self, remote: Remote, **fields: Any) -> Any:
        fields = {"commit": "", "outgoing": "", **asdict(remote), **fields}
        return await self._ask("carry", WAKE_SECONDS + CLONE_SECONDS, **fields)

    def _identity(self) -> Message:
        return {"key": self.key, "folder": self.folder, "workspace_id": self.workspace_id}

    async def _ask(self, op: str, wait: float = REPLY_SECONDS, /, **fields: Any) -> Any:
        return await self._persist(partial(_value_of, wait=wait), op, fields)

    async def _open(self, op: str, /, **fields: Any) -> tuple[Any, Channel]:
        return await self._persist(_open_channel, op, fields)

    async def _send(self, chunks: Chunks, op: str, /, **fields: Any) -> Any:
        _, channel = await self._open(op, **fields)
        with closing(channel):
            return _value(await channel.send_frames(chunks))

    async def _persist(self, ask: Callable[[bytes], Awaitable[T]], op: str, fields: Message) -> T:
        request = encode({"op": op, **self._identity(), **fields})
        if len(request) > MAX_MESSAGE_BYTES:
            raise RefusedError("That is too much text for one call. Send it in parts.")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            began = time.monotonic()
            try:
                return await ask(request)
            except OSError as error:
                now = time.monotonic()
                if now - began > 1:  # A host was there until just now.
                    deadline = now + PATIENCE_SECONDS
                if now > deadline or isinstance(error, TimeoutError):
                    raise SandboxUnavailableError(NO_HOST) from error
            await asyncio.sleep(0.1)


async def problem(wait: float = PATIENCE_SECONDS) -> str:
    """Return why sandboxes cannot run on this machine and how to fix it, or "" if they can."""
    return cast(str, await _ask_once({"op": "problem"}, wait))


async def _ask_once(request: Message, wait: float) -> Any:
    try:
        return _value(await _exchange(encode(request), wait))
    except OSError as error:
        raise SandboxUnavailableError(NO_HOST) from error


def _once(id: str, boot: str) -> Message:
    return {"id": _name(id), "boot": boot}


def _name(id: str) -> str:
    # It names a log file, and the model may have to type that name.
    return hashlib.sha256(id.encode()).hexdigest()[:16]


async def _exchange(request: bytes, wait: float) -> Message:
    async with asyncio.timeout(wait):
        reader, writer = await asyncio.open_unix_connection(HOST_SOCKET, limit=MAX_MESSAGE_BYTES)
        with closing(writer):
            writer.write(request)
            return decode(await reader.readline())


async def _value_of(request: bytes, wait: float) -> Any:
    return _value(await _exchange(request, wait))


async def _open_channel(request: bytes) -> tuple[Any, Channel]:
    with ExitStack() as unless_open:
        channel = unless_open.enter_context(closing(Channel()))
        value = _value(await channel.ask(HOST_SOCKET, request))
        unless_open.pop_all()
    return value, channel


async def _open_tunnel(request: bytes) -> socket.socket:
    loop, line = asyncio.get_running_loop(), b""
    with ExitStack() as unless_open:
        connection = unless_open.enter_context(socket.socket(socket.AF_UNIX))
        connection.setblocking(False)
        connection.connect(str(HOST_SOCKET))
        async with asyncio.timeout(REPLY_SECONDS):
            await loop.sock_sendall(connection, request)
            # A byte at a time, as what follows the reply is the server's, and for the caller.
            while not line.endswith(b"\n") and (byte := await loop.sock_recv(connection, 1)):
                line += byte
        _value(decode(line))
        unless_open.pop_all()
    return connection


def _value(reply: Message) -> Any:
    match reply.get("error"):
        case "refused" if "code" in reply:
            raise FileRefusalError(reply["code"], storable(reply["message"]))
        case "refused":
            raise RefusedError(reply["message"])
        case "restarted":
            raise SandboxRestartedError(reply["message"] or "The sandbox has restarted.")
        case "unavailable":
            raise SandboxUnavailableError(reply["message"])
    return reply["value"]
