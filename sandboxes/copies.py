"""Copies one sandbox's files into a new one, in the background and inside bubblewrap."""

import asyncio
import subprocess
from pathlib import Path

from sandboxes import bubblewrap
from sandboxes.instances import ROOT, Instance
from sandboxes.supervisor.protocol import BROWSER_PROFILE

# A file that cannot be copied must neither stop the rest nor go unmentioned.
# The browser's profile stays behind: whoever forks would keep the sign-ins of others.
SCRIPT = f"""
errors=$(cp -a --reflink=auto /from/workspace/. /to/workspace 2>&1
         find /from/home -mindepth 1 -maxdepth 1 ! -name {BROWSER_PROFILE} \\
           -exec cp -a --reflink=auto -t /to/home {{}} + 2>&1)
cp -a --reflink=auto /from/snapshots/. /to/snapshots
[ -z "$errors" ] || printf '%s\\n' "$errors" > /to/workspace/NOT-COPIED.txt
"""
FOLDERS = ("workspace", "home", "snapshots")
NOTE = "copy-from"


class Copies:
    """Both sandboxes wait for a copy. A note on disk lets the next host finish what this began."""

    def __init__(self) -> None:
        self._under_way: dict[tuple[str, str], asyncio.Task[None]] = {}

    async def begin(self, source: Instance, target: Instance) -> None:
        await self.finished(source)
        if (source.folder / FOLDERS[0]).exists():
            target.make_folders(*(target.folder / name for name in FOLDERS))
            draft = _note(target).with_suffix(".new")
            draft.write_text(source.key)
            draft.rename(_note(target))
            self._start(target)

    async def finished(self, instance: Instance) -> None:
        """Wait until nothing is being copied into or out of the sandbox."""
        if _note(instance).exists():
            self._start(instance)
        for keys, task in list(self._under_way.items()):
            if instance.key in keys:
                await asyncio.shield(task)

    async def finished_with(self, source: Instance) -> None:
        """Like `finished`, but also make the copies of it that an earlier host left undone."""
        for note in ROOT.glob(f"*/{NOTE}"):
            if note.read_text() == source.key:
                self._start(Instance(note.parent.name))
        await self.finished(source)

    def _start(self, target: Instance) -> None:
        if any(key == target.key for _, key in self._under_way):
            return
        source = Instance(_note(target).read_text())
        keys = (source.key, target.key)
        self._under_way[keys] = asyncio.create_task(self._copy(source, target))
        self._under_way[keys].add_done_callback(lambda _: self._under_way.pop(keys))

    async def _copy(self, source: Instance, target: Instance) -> None:
        for instance in (source, target):  # There are no snapshots until something is changed.
            instance.make_folders(instance.folder / "snapshots")
        copier = bubblewrap.start(
            ["/bin/bash", "-c", SCRIPT],
            readable={f"/from/{name}": source.folder / name for name in FOLDERS},
            writable={f"/to/{name}": target.folder / name for name in FOLDERS},
            stderr=subprocess.PIPE,
        )
        _, complaint = await asyncio.to_thread(copier.communicate)
        if copier.returncode:
            raise OSError(f"its files could not be copied ({complaint.decode(errors='replace')})")
        _note(target).unlink()


def _note(target: Instance) -> Path:
    return target.folder / NOTE
