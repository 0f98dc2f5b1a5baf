"""Shorthand for running commands in a sandbox and looking at it from outside."""

import asyncio
import uuid
from contextlib import suppress

import psutil

from sandboxes.instances import Instance
from tests.services import wait_until


async def run(sandbox, command, *, id=None, boot=None, timeout=30, room=10_000):
    boot = boot or await sandbox.wake()
    return await sandbox.run(id or str(uuid.uuid4()), boot, command, timeout=timeout, room=room)


async def output(sandbox, command):
    return (await run(sandbox, command))["head"].strip()


async def begin(sandbox, command, *, id):
    """Return the task that awaits `command`, once the command has run `touch begun`."""
    task = asyncio.create_task(run(sandbox, command, id=id))
    await until((workspace(sandbox) / "begun").exists)
    return task


async def until(condition):
    return await asyncio.to_thread(wait_until, condition)


def workspace(sandbox):
    return Instance(sandbox.key).folder / "workspace"


def programs(sandbox):
    """Return the names of the processes under the supervisor."""
    names = []
    for process in Instance(sandbox.key).supervisor().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            names.append(process.name())
    return names
