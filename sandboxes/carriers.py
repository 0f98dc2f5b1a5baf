"""The host's part in a fetch or a push: it hands bundles between a sandbox and its carrier."""

import asyncio
import os
from contextlib import closing
from pathlib import Path
from weakref import WeakValueDictionary

from sandboxes import clones, limits
from sandboxes.carrier import BUNDLE
from sandboxes.client import Sandbox
from sandboxes.instances import Instance
from sandboxes.network.rules import Rulebook
from sandboxes.supervisor.protocol import Message, RefusedError


class Carriers:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    def turn(self, instance: Instance) -> asyncio.Lock:
        """Whoever holds this is alone with the sandbox's mirror."""
        return self._turns.setdefault(instance.key, asyncio.Lock())

    async def carry(
        self, instance: Instance, toolbox: Path, request: Message, asker: asyncio.StreamReader
    ) -> Message | None:
        mirror = instance.folder / "mirror"
        bundle = mirror / BUNDLE.name
        async with self.turn(instance):
            instance.make_folders(mirror)
            bundle.unlink(missing_ok=True)
            try:
                if request["outgoing"]:
                    await _collect(instance, request["outgoing"], bundle)
                verb = "push to" if request["commit"] else "fetch"
                errand = clones.Errand("carrier.py", verb, mirror, request)
                tips: Message | None = await clones.run(errand, instance, toolbox, self._rulebook)
                if tips and tips["bundled"] and not asker.at_eof():  # The asker removes it.
                    # Commands can read logs, and cannot alter them.
                    bundle.rename(instance.record(request["id"], "log"))
                return tips
            finally:
                bundle.unlink(missing_ok=True)


async def _collect(instance: Instance, path: str, bundle: Path) -> None:
    """The supervisor reads the file, so no link can lead out of the sandbox."""
    sandbox = Sandbox(instance.key, workspace_id=instance.workspace_id)
    with closing(await sandbox.download(path)) as download, bundle.open("wb") as file:
        if download.size > limits.DISK:
            raise RefusedError("The commits are too large to push.")
        os.fchmod(file.fileno(), 0o644)
        async for chunk in download:
            await asyncio.to_thread(file.write, chunk)
