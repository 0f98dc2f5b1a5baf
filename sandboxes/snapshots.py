"""How web and worker processes use a sandbox's recorder. Any request is safe to repeat."""

from typing import cast

from sandboxes.client import Sandbox
from sandboxes.recorder.shapes import FileDiff, Obstacles, Summary


async def take(sandbox: Sandbox) -> str:
    """Take a snapshot of /workspace, and return its id."""
    return cast(str, await sandbox.ask_recorder("snapshot"))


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
