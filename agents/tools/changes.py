"""What writing and editing share: the diff on the card, the result, and being stopped."""

from agents.tools.results import NOT_BEGUN, counted, fitted
from agents.tools.tool import Call
from core.text import storable
from providers.exchange import Result
from sandboxes.client import Sandbox, SandboxUnavailableError
from sandboxes.supervisor.diffs import unified
from sandboxes.supervisor.protocol import Changed, RefusedError


async def diff(sandbox: Sandbox, path: str, old: str | None, new: str) -> str:
    try:
        return storable(sandbox.redact(await sandbox.preview(path, old, new)))
    except (RefusedError, SandboxUnavailableError):
        # An earlier call of the same batch may yet make the file, so show what was asked for.
        return storable(unified(path, _ended(old or ""), _ended(new)))


def described(changed: Changed) -> Result:
    if changed["verb"] == "Edited":
        return Result(f"Edited {changed['path']} at line {changed['line']}.")
    return Result(f"{changed['verb']} {changed['path']} ({counted(changed['lines'], 'line')}).")


@fitted
async def stop(call: Call) -> Result:
    changed = await call.sandbox.stop_change(call.id, call.boot)
    return described(changed) if changed else NOT_BEGUN


def _ended(text: str) -> str:
    return text and text.removesuffix("\n") + "\n"
