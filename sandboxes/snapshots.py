"""How web and worker processes use a sandbox's recorder. Any request is safe to repeat."""

from typing import cast

from sandboxes.client import Sandbox, SandboxUnavailableError
from sandboxes.recorder.shapes import FileDiff, Obstacles, Summary
from sandboxes.supervisor.protocol import RefusedError

FAULTS = (RefusedError, SandboxUnavailableError)


async def take(sandbox: Sandbox, stretch: str = "") -> str:
    """Take a snapshot of /workspace, and return its id. Those who share a stretch name it."""
    return cast(str, await sandbox.ask_recorder("snapshot", stretch=stretch))


async def record(sandbox: Sandbox, start: str, earlier: Summary | None) -> Summary:
    """Return a turn's changes: its `earlier` ones, and all since the snapshot `start`."""
    return cast(Summary, await sandbox.ask_recorder("record", start=start, earlier=earlier))


async def diff(sandbox: Sandbox, turn: Summary, offset: int) -> list[FileDiff]:
    """Return a page of the changed files."""
    return cast(
        list[FileDiff], await sandbox.ask_recorder("diff", trees=turn["trees"], offset=offset)
    )


async def undo(sandbox: Sandbox, turn: Summary) -> Obstacles:
    obstacles = await sandbox.ask_recorder("undo", trees=turn["trees"], tangled=turn["tangled"])
    return cast(Obstacles, obstacles)
