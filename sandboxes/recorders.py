"""Runs each sandbox's recorder, in a bubblewrap of its own that commands cannot reach."""

import asyncio
import socket
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from sandboxes import programs
from sandboxes.instances import Instance
from sandboxes.supervisor.protocol import MAX_MESSAGE_BYTES, WORKSPACE, Message, decode, failure

SNAPSHOTS = "snapshots"
DIED = failure("unavailable", "The recorder of the folder's changes stopped.")

Question = tuple[bytes, asyncio.Future[Message]]


class Recorders:
    """A recorder stays for a while, as starting one costs more than a snapshot does.

    All that it knows is on disk, and it ends when the host does.
    """

    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._queues: dict[tuple[str, int], asyncio.Queue[Question]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def ask(self, instance: Instance, toolbox: Path, line: bytes) -> Message:
        reply = await self._ask(instance, toolbox, line)
        return await self._ask(instance, toolbox, line) if reply is DIED else reply

    async def _ask(self, instance: Instance, toolbox: Path, line: bytes) -> Message:
        if not (instance.folder / SNAPSHOTS).exists():
            instance.make_folders(instance.folder / "workspace", instance.folder / SNAPSHOTS)
        key = (instance.key, instance.workspace.stat().st_ino)  # A folder can be replaced.
        if key not in self._queues:
            self.end(instance)
            ours, theirs = socket.socketpair()
            with theirs:
                process = _start(instance, toolbox, theirs)
            self._queues[key] = asyncio.Queue()
            task = asyncio.create_task(self._serve(key, ours, process))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._queues[key].put_nowait((line, reply))
        return await reply

    def end(self, instance: Instance) -> None:
        for (key, _), queue in self._queues.items():
            if key == instance.key:
                queue.put_nowait((b"", asyncio.get_running_loop().create_future()))

    async def _serve(
        self, key: tuple[str, int], connection: socket.socket, process: subprocess.Popen[bytes]
    ) -> None:
        queue, reply = self._queues[key], None
        reader, writer = await asyncio.open_unix_connection(
            sock=connection, limit=MAX_MESSAGE_BYTES
        )
        with closing(writer), suppress(OSError, ValueError):  # Being idle is a TimeoutError.
            while True:
                line, reply = await asyncio.wait_for(queue.get(), self._idle_seconds)
                if not line:
                    break
                writer.write(line)
                reply.set_result(decode(await reader.readline()))
        del self._queues[key]
        for unanswered in [reply, *(queue.get_nowait()[1] for _ in range(queue.qsize()))]:
            if unanswered and not unanswered.done():
                unanswered.set_result(DIED)
        await asyncio.to_thread(process.wait)


def _start(instance: Instance, toolbox: Path, host: socket.socket) -> subprocess.Popen[bytes]:
    return programs.start(
        "recorder",
        host.fileno(),
        toolbox=toolbox,
        writable={WORKSPACE: instance.workspace, f"/{SNAPSHOTS}": instance.folder / SNAPSHOTS},
        descriptors=[host.fileno()],
    )
