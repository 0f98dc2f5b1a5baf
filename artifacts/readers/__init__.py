"""Reads a file in a child process, under caps. The parsers never load in the calling process."""

import asyncio
import base64
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import orjson

from artifacts.readers.reading import Reading, Sheet
from core.errors import RefusalError

__all__ = ["Reading", "Sheet", "in_turn", "read"]

T = TypeVar("T")

CPU_SECONDS, MEMORY_BYTES = 8, 1 << 30
PATIENCE = 30  # By the clock, which also runs while the machine is busy with other work.
ROOT = Path(__file__).parents[2]
_children = threading.BoundedSemaphore(3)
_turns = ThreadPoolExecutor(2, "readers")


async def in_turn(reading: Callable[[], T]) -> T:
    """Run what calls `read` off the event loop's own threads, which also look up host names."""
    return await asyncio.get_running_loop().run_in_executor(_turns, reading)


def read(data: bytes, name: str) -> Reading:
    """Return what the file holds, or refuse it with the cause. It blocks, for seconds at worst."""
    command = [sys.executable, "-m", "artifacts.readers.child", Path(name).suffix.lower()[:20]]
    if not _children.acquire(timeout=CPU_SECONDS):  # Whoever waits here holds a request thread.
        raise RefusalError("busy", "Many files are being read. Try again in a moment.", status=503)
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE, cwd=ROOT)
    except subprocess.TimeoutExpired:
        raise _refusal(name, "too_complex", "takes too long to read.") from None
    finally:
        _children.release()
    if child.returncode == -signal.SIGXCPU:
        raise _refusal(name, "too_complex", "takes too long to read. Attach a part of it.")
    if child.returncode:
        cause = "is damaged, or needs too much memory to read. Save it again, or a part of it."
        raise _refusal(name, "too_complex", cause)
    answer = orjson.loads(child.stdout)
    if "cause" in answer:
        raise _refusal(name, **answer)
    answer["converted"] = base64.b64decode(answer["converted"])
    return Reading(**answer)


def _refusal(name: str, code: str, cause: str) -> RefusalError:
    return RefusalError(code, f"“{name}” {cause}", status=422)
