"""Reads a task's log from the sandbox that ran it, with the project's secrets taken out."""

import codecs
import re
from collections.abc import AsyncIterator

from typing_extensions import TypedDict

from core.text import storable
from sandboxes.client import Sandbox

TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class LogTail(TypedDict):
    """The end of a log of `size` bytes. `cut` says that there is more before it."""

    text: str
    size: int
    cut: bool


async def tail(sandbox: Sandbox, job: str, length: int) -> LogTail:
    margin = _longest_secret(sandbox)
    size, data = await sandbox.read_log(job, -length - margin)
    text = sandbox.redact(data.decode(errors="replace"))
    if cut := size > len(data):
        text = text[margin:]  # It may begin with the end of a secret.
        text = text[text.find("\n", 0, len(text) // 2) + 1 :]
    return {"text": storable(TERMINAL_CODES.sub("", text)), "size": size, "cut": cut}


async def whole(sandbox: Sandbox, job: str, size: int) -> AsyncIterator[bytes]:
    """Yield the first `size` bytes, in parts."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    margin, offset, held = _longest_secret(sandbox), 0, ""
    while offset < size and (data := (await sandbox.read_log(job, offset))[1][: size - offset]):
        offset += len(data)
        text = sandbox.redact(held + decoder.decode(data, final=offset >= size))
        ready = max(len(text) - margin, 0)  # What follows may be the start of a secret.
        yield text[:ready].encode(errors="surrogateescape")
        held = text[ready:]
    yield held.encode(errors="surrogateescape")


def _longest_secret(sandbox: Sandbox) -> int:
    return max((len(value.encode()) for value in sandbox.variables.values()), default=0)
