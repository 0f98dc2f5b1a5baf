"""Starts a background task for `bash`, and is the tool that reads or stops one."""

from contextlib import suppress

from django.db.models import QuerySet

from agents import watching
from agents.tools.arguments import ToolArguments
from agents.tools.results import fitted, room
from agents.tools.tool import Call, Tool
from conversations.background import logs
from conversations.background.actions import Order, start_task, stop_task
from conversations.background.reports import standing
from conversations.models import Task
from core.database import database
from core.errors import RefusalError
from core.text import storable
from providers.exchange import Result
from sandboxes.client import SandboxRestartedError, SandboxUnavailableError
from sandboxes.supervisor.protocol import RefusedError

DESCRIPTION = "Get a background task's status and latest output, or stop it."
STARTED = (
    "Started background task {number}, with {seconds:,} seconds to run. You will be told when it "
    "ends, even after your turn, so do not poll or sleep."
)
STARTED_BY_SUBAGENT = (
    "Started background task {number}, with {seconds:,} seconds to run. Check on it with `task`. "
    "Only the main agent is told when it ends."
)


class Arguments(ToolArguments):
    number: int
    stop: bool = False


async def start(call: Call, command: str, *, until: str, seconds: int) -> Result:
    order = Order(storable(command), storable(until), seconds, call.id, call.boot)
    try:
        task = await database(start_task, call.entry, order)
    except RefusalError as refusal:
        return Result(refusal.message, failed=True)
    # If this fails, a watcher starts the task or reports why it cannot.
    with suppress(RefusedError, SandboxRestartedError, SandboxUnavailableError):
        await watching.launch(task, call.sandbox, detach=True)
    return _started(call, task)


async def started_by(call: Call) -> Result | None:
    """Return the result of a call that has already made its task."""
    task = await database(lambda: _tasks(call).filter(job=call.id).first())
    return _started(call, task) if task else None


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    if (task := await _find(call, arguments.number)) is None:
        return Result(f"This conversation has no task {arguments.number}.", failed=True)
    if arguments.stop:
        await database(stop_task, task, by="the agent")
        await database(task.refresh_from_db)
        await watching.see_through(task)
        await database(task.refresh_from_db)
    status = f"Task {task.number}: {standing(task)}"
    try:
        log = await logs.tail(await database(lambda: task.sandbox), task.job, room(call))
    except RefusedError:
        return Result(f"{status}\n[It has no log]")
    if log["cut"]:
        status += f"\n[The end of {log['size']:,} bytes. The rest: {call.sandbox.log(task.job)}]"
    return Result(f"{status}\n{log['text'].rstrip() or '[No output]'}")


async def _find(call: Call, number: int) -> Task | None:
    return await database(lambda: _tasks(call).filter(number=number).first())


def _tasks(call: Call) -> QuerySet[Task]:
    return Task.objects.filter(conversation=call.entry.conversation.root_id)


def _started(call: Call, task: Task) -> Result:
    text = STARTED if task.conversation_id == call.entry.conversation_id else STARTED_BY_SUBAGENT
    return Result(text.format(number=task.number, seconds=task.seconds))


TOOL = Tool("task", DESCRIPTION, Arguments, run)
