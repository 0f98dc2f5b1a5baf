"""The host erases a sandbox, or some of its logs. A linked folder is no part of either."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sandboxes.instances import Instance

RECORDS = ("log", "json")


async def erase(instance: Instance, keep: Collection[str]) -> None:
    """End the sandbox, and remove all of it but the logs of these commands."""
    await asyncio.to_thread(instance.end)
    kept = {instance.record(id, suffix) for id in keep for suffix in RECORDS}
    await asyncio.to_thread(_unlink, set(instance.logs.glob("*")) - kept)
    # A count of its files that was under way may write its result meanwhile.
    while rest := [path for path in instance.folder.glob("*") if path != instance.logs]:
        # These follow no link below, and manage any depth and folders that were made read-only.
        await _run("chmod", "-R", "u+rwX", "--", *rest)
        if await _run("rm", "-rf", "--one-file-system", "--", *rest):
            raise OSError("its files could not all be removed")
    _drop_if_empty(instance)


async def erase_logs(instance: Instance, ids: Collection[str]) -> None:
    logs = [instance.record(id, suffix) for id in ids for suffix in RECORDS]
    await asyncio.to_thread(_unlink, logs)
    _drop_if_empty(instance)


def _unlink(logs: Collection[Path]) -> None:
    for log in logs:
        log.unlink(missing_ok=True)


def _drop_if_empty(instance: Instance) -> None:
    with suppress(OSError):
        if list(instance.folder.iterdir()) == [instance.logs]:
            instance.logs.rmdir()
        instance.folder.rmdir()


async def _run(*argv: str | Path) -> int:
    process = await asyncio.create_subprocess_exec(*argv, stderr=asyncio.subprocess.DEVNULL)
    return await process.wait()
