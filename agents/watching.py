"""Waits for background tasks to end, and records how they did.

Every worker watches every task and none holds a lease: asking the sandbox twice attaches, and
only the first to record an end is heard.
"""

from contextlib import suppress

from conversations.background import logs
from conversations.background.actions import Outcome, finish_task, unfinished
from conversations.models import Conversation, Task
from conversations.statuses import TaskStatus
from core.background import Background
from core.database import database
from core.text import storable
from sandboxes.client import Sandbox, SandboxRestartedError, SandboxUnavailableError
from sandboxes.supervisor.protocol import Finished, RefusedError

TAIL_CHARACTERS = 2000
ROOM = 8 * TAIL_CHARACTERS  # More is fetched than kept, so that no secret is cut in two.
ENDINGS = {
    "matched": (TaskStatus.SUCCEEDED, "Its output matched."),
    "stopped": (TaskStatus.CANCELLED, ""),
    "timed_out": (TaskStatus.TIMED_OUT, "It reached its deadline and was killed."),
    "killed": (TaskStatus.FAILED, "It was killed by a signal, or for lack of memory."),
}


class Watchers:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._watched: set[tuple[int, str]] = set()

    async def sweep(self) -> None:
        for key in await database(lambda: set(unfinished().values_list("pk", "status"))):
            if key not in self._watched:
                self._watched.add(key)
                self._background.start(self._watch(key))

    async def _watch(self, key: tuple[int, str]) -> None:
        try:
            with suppress(SandboxUnavailableError, Task.DoesNotExist, Conversation.DoesNotExist):
                await see_through(await database(Task.objects.get, pk=key[0]))
        finally:
            self._watched.remove(key)


async def launch(task: Task, sandbox: Sandbox, *, detach: bool) -> Finished | None:
    """Start the task unless it has begun, and wait for its end unless `detach`."""
    return await sandbox.run_in_background(
        task.job,
        task.boot,
        task.command,
        until=task.until,
        timeout=task.seconds,
        room=ROOM,
        detach=detach,
    )


async def see_through(task: Task) -> None:
    """Wait for the task, or stop it if that was asked for, and record its end."""
    if task.ended_at is None:
        outcome = await _outcome(task, await database(lambda: task.sandbox))
        await database(finish_task, task, outcome)


async def _outcome(task: Task, sandbox: Sandbox) -> Outcome:
    stopping = task.status == TaskStatus.STOPPING
    try:
        if stopping:
            finished = await sandbox.stop(task.job, task.boot, room=ROOM)
        else:
            finished = await launch(task, sandbox, detach=False)
    except RefusedError as refusal:
        if await database(Task.objects.filter(pk=task.pk).exclude(stopped_by="").exists):
            return Outcome(TaskStatus.CANCELLED)
        return Outcome(TaskStatus.FAILED, reason=str(refusal))
    except SandboxRestartedError as restart:
        # It may have ended well before the sandbox did, with no worker there to see it.
        if (finished := await sandbox.saved_result(task.job)) is None:
            return Outcome(TaskStatus.FAILED, None, str(restart), await _last_words(task, sandbox))
    return _read(finished, task, sandbox) if finished else Outcome(TaskStatus.CANCELLED)


def _read(finished: Finished, task: Task, sandbox: Sandbox) -> Outcome:
    code = finished["code"]
    if code is None:
        status, reason = ENDINGS[finished["ending"]]
    elif task.until:
        status, reason = TaskStatus.FAILED, "It ended before its output matched."
    else:
        status, reason = TaskStatus.FAILED if code else TaskStatus.SUCCEEDED, ""
    output = sandbox.redact(finished["tail"] if finished["omitted"] else finished["head"])
    tail = logs.TERMINAL_CODES.sub("", output).rstrip()[-TAIL_CHARACTERS:]
    return Outcome(status, code, reason, storable(tail))


async def _last_words(task: Task, sandbox: Sandbox) -> str:
    with suppress(RefusedError):
        return (await logs.tail(sandbox, task.job, TAIL_CHARACTERS))["text"].rstrip()
    return ""
