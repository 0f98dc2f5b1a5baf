"""The client's end of a transfer. It belongs to no event loop, so a view can hand it on."""

import asyncio
import socket
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import RefusalError
from sandboxes.supervisor.protocol import (
    FRAME_BYTES,
    FRAME_HEAD,
    MAX_MESSAGE_BYTES,
    STALL_SECONDS,
    FileInfo,
    Message,
    RefusedError,
    decode,
)

Chunks = AsyncIterable[bytes] | Iterable[bytes]
STATUSES = {"not_found": 404, "exists": 409, "changed": 409, "gap": 409, "too_large": 413}
STATUSES |= {"taken": 409, "desktop_failed": 503}


class FileRefusalError(RefusalError, RefusedError):
    """A file cannot be used as asked. Both a REST client and a model can be told why."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message, status=STATUSES.get(code, 400))


class CutOffError(RefusalError, RefusedError):
    def __init__(self) -> None:
        message = "The transfer was cut off, as the sandbox or the file changed. Try again."
        super().__init__("cut_off", message, status=503)


class Channel:
    """A connection to the sandbox host that carries lines and frames."""

    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.setblocking(False)
        self._held = bytearray()

    async def ask(self, address: Path, request: bytes) -> Message:
        self._socket.connect(str(address))
        await self._send(request)
        return await self._reply()

    async def send_frames(self, chunks: Chunks) -> Message:
        """Send all of `chunks` and return the reply, which may come early if it is a refusal."""
        async for frame in _frames(chunks):
            try:
                await self._send(frame)
            except OSError:
                break
        with suppress(OSError):
            return await self._reply()
        raise CutOffError

    async def frames(self) -> AsyncIterator[bytes]:
        with closing(self), suppress(OSError):
            while size := FRAME_HEAD.unpack(await self._exactly(FRAME_HEAD.size))[0]:
                yield await self._exactly(min(size, FRAME_BYTES))
            return
        raise CutOffError

    def close(self) -> None:
        self._socket.close()

    async def _send(self, data: bytes) -> None:
        async with asyncio.timeout(STALL_SECONDS):
            await asyncio.get_running_loop().sock_sendall(self._socket, data)

    async def _reply(self) -> Message:
        while b"\n" not in self._held and len(self._held) < MAX_MESSAGE_BYTES:
            await self._fill()
        return decode(await self._exactly(self._held.find(b"\n") + 1))

    async def _exactly(self, size: int) -> bytes:
        while len(self._held) < size:
            await self._fill()
        data = bytes(self._held[:size])
        del self._held[:size]
        return data

    async def _fill(self) -> None:
        await asyncio.sleep(0)  # A socket that is always ready would starve the loop.
        async with asyncio.timeout(STALL_SECONDS):
            data = await asyncio.get_running_loop().sock_recv(self._socket, FRAME_BYTES)
        if not data:
            raise ConnectionResetError
        self._held += data


@dataclass(frozen=True, slots=True)
class Download:
    """An open file. Iterate over it once, or close it. It raises rather than end early."""

    info: FileInfo
    channel: Channel

    @property
    def size(self) -> int:
        """The size of the whole file. An archive's is not known in advance, and is 0."""
        return self.info["size"]

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self.channel.frames()

    def close(self) -> None:
        self.channel.close()


async def _frames(chunks: Chunks) -> AsyncIterator[bytes]:
    async for chunk in chunks if isinstance(chunks, AsyncIterable) else _one_by_one(chunks):
        for start in range(0, len(chunk), FRAME_BYTES):
            piece = chunk[start : start + FRAME_BYTES]
            yield FRAME_HEAD.pack(len(piece)) + piece
    yield FRAME_HEAD.pack(0)


async def _one_by_one(chunks: Iterable[bytes]) -> AsyncIterator[bytes]:
    """Take each chunk in a thread, as it may come from a disk or a bucket."""
    rest = iter(chunks)
    while (chunk := await asyncio.to_thread(next, rest, None)) is not None:
        yield chunk
