"""Knows whether a sandbox's files are over their limit, while seldom counting them.

A sandbox cannot have grown by more than its file systems' free space has shrunk, which costs
microseconds to learn. So the files are counted only when that could have used up its room.
"""

import asyncio
import os
import time
from contextlib import suppress
from pathlib import Path

from sandboxes import limits
from sandboxes.instances import Instance

SLACK = limits.MB  # Even deleting files may write a little, such as a lock or an index.
# Times as long as the last count took, so that counting never takes much of a core.
REST = 10
RECOUNT = 500  # Even without cause, since what others free can hide what a sandbox takes.


async def size(*folders: Path) -> int:
    """Return the bytes that folders take. `du` follows no link and reads no file."""
    du = await asyncio.create_subprocess_exec(
        *("nice", "du", "-skxcD", "--", *map(str, folders)),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    lines = (await du.communicate())[0].splitlines()
    if not lines:
        raise OSError("its files could not be counted")
    return int(lines[-1].split()[0]) * 1024


class Disk:
    def __init__(self, instance: Instance) -> None:
        self._folders = (instance.workspace, instance.folder / "home")
        self._record = instance.folder / "disk-used"
        self.used = 0
        with suppress(OSError, ValueError):
            self.used = int(self._record.read_text())
        # What is in a linked folder, and was not put there by the sandbox. None until counted.
        self._foreign = None if instance.is_linked else 0
        self._free = self._free_space()
        self._growth = 0  # The most that can have been added since the last count.
        self._recount_at = self._rested_at = 0.0
        self._counting = asyncio.Lock()

    async def begin(self) -> None:
        async with self._counting:
            if self._foreign is None:
                self._foreign = await size(*self._folders) - self.used

    async def has_outgrown(self, *, at_once: bool) -> bool:
        """Whether it has grown past its limit. One that is over may shrink, or stay as it is."""
        self._note_growth()
        now = time.monotonic()
        doubtful = self.used + self._growth > limits.DISK
        due = (doubtful or now > self._recount_at) and now > self._rested_at
        if self._foreign is None or not (doubtful if at_once else due):
            return False
        async with self._counting:
            ceiling = self.used + SLACK if self.used > limits.DISK else limits.DISK
            began, growth = time.monotonic(), self._growth
            used = max(await size(*self._folders) - self._foreign, 0)
            now = time.monotonic()
            self._growth -= growth
            self._rested_at, self._recount_at = (now + (now - began) * n for n in (REST, RECOUNT))
            # The slack is given once, and not again at every count.
            if used > ceiling or used < self.used or used <= limits.DISK:
                self.used = used
                with suppress(OSError):
                    self._record.write_text(str(used))
            return used > ceiling

    def _note_growth(self) -> None:
        before, self._free = self._free, self._free_space()
        self._growth += sum(max(before.get(id, 0) - free, 0) for id, free in self._free.items())

    def _free_space(self) -> dict[int, int]:
        return {s.f_fsid: s.f_bfree * s.f_frsize for s in map(os.statvfs, self._folders)}
