"""The tools that start and direct subagents. Each call is one transaction, so it acts once."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from agents.offers import Offer, Setting
from agents.subagents.choosing import choose
from agents.tools.arguments import ToolArguments
from agents.tools.tool import Tool
from conversations.changes import Change
from conversations.details import Details
from conversations.models import Entry, Run
from conversations.runs import stop_subagent
from conversations.statuses import EntryStatus
from conversations.subagents import actions, reports
from conversations.subagents.models import Subagent
from conversations.subagents.standing import tag
from core.errors import RefusalError
from core.text import storable

DELEGATING = """\
Give a sizeable, self-contained job to a subagent and get its final reply. It has your sandbox and \
tools but none of this conversation, so say all that it needs. Calls made together run in \
parallel: give them different files. It uses your model and effort unless told otherwise."""
DIRECTING = """\
Steer a working subagent, continue one that has ended (it keeps its history), stop one, or wait \
for one (without a name, for all)."""
SERVING = """\
# You are a subagent
The main agent gave you this job, and the messages here are from it. No person will answer you. \
Your last reply is all that it gets: make that complete, with what you did, found and could not \
do. Others may be working in the same files, so change only those that your job needs."""

Text = Annotated[str, StringConstraints(max_length=200_000), AfterValidator(storable)]
Name = Annotated[
    str,
    StringConstraints(max_length=100),
    AfterValidator(lambda name: " ".join(storable(name).split())),
]


def _unset() -> Any:
    """Return a default that stays out of the schema, whose choices it is not among."""
    return ""


class Delegation(ToolArguments):
    name: Name
    prompt: Text
    model: Name = ""
    level: Literal["easy", "normal", "hard"] = Field(
        default_factory=_unset, description="Instead of a model."
    )
    effort: Literal["off", "low", "medium", "high", "max"] = Field(default_factory=_unset)
    avoid_provider: Name = Field("", description='A name, or "own", for an independent review.')
    background: bool = Field(False, description="Return at once, and be told when it ends.")


class Direction(ToolArguments):
    action: Literal["steer", "continue", "stop", "wait"]
    name: Name = ""
    message: Text = ""
    background: bool = False


def delegate(change: Change, run: Run, call: Entry, given: Delegation) -> None:
    if not given.name or not given.prompt.strip():
        raise RefusalError("invalid", "A subagent needs a name and a prompt.")
    model, avoided = choose(run, model=given.model, level=given.level, avoid=given.avoid_provider)
    job = actions.Assignment(given.name, given.prompt, model, given.effort or run.effort, avoided)
    subagent = actions.start(change, run, call, job)
    # If the name was taken, the result must give the one that it got.
    _follow(change, call, subagent, background=given.background, bare=subagent.name == given.name)


def direct(change: Change, run: Run, call: Entry, given: Direction) -> None:
    if given.action == "wait" and not given.name:
        return _wait_for_all(change, call)
    subagent = actions.find(change, given.name)
    if given.action in ("steer", "continue") and not given.message.strip():
        raise RefusalError("invalid", f"To {given.action} a subagent, give a message.")
    change.update(call, details=call.details | {"subagent": tag(subagent)})
    match given.action:
        case "steer":
            actions.steer(change, run, subagent, given.message)
            change.settle_call(call, EntryStatus.DONE, "It will read that before its next step.")
        case "continue":
            actions.resume(change, run, call, subagent, given.message)
            _follow(change, call, subagent, background=given.background, bare=True)
        case "stop":
            stop_subagent(change, subagent.pk, "by the main agent")
            _await(change, call, Details(awaits=[subagent.number]))
        case "wait":
            _await(change, call, Details(awaits=[subagent.number]))


def offer(setting: Setting) -> Offer:
    return Offer(SERVING) if setting.subagent else Offer(tools=[tool.spec for tool in TOOLS])


def _follow(
    change: Change, call: Entry, subagent: Subagent, *, background: bool, bare: bool
) -> None:
    change.update(call, details=call.details | {"subagent": tag(subagent)})
    if background:
        change.settle_call(call, EntryStatus.DONE, f"“{subagent}” is working. {reports.LATER}")
    else:
        _await(change, call, Details(awaits=[subagent.number], bare=bare))


def _wait_for_all(change: Change, call: Entry) -> None:
    active = change.conversation.subagents.filter(ended_at=None)
    if numbers := list(active.values_list("number", flat=True)):
        _await(change, call, Details(awaits=numbers))
    else:
        change.settle_call(call, EntryStatus.DONE, "No subagent is working.")


def _await(change: Change, call: Entry, details: Details) -> None:
    change.update(call, status=EntryStatus.RUNNING, details=call.details | details)


TOOLS: list[Tool[Any]] = [
    Tool("delegate", DELEGATING, Delegation, act=delegate, sandboxed=False),
    Tool("subagent", DIRECTING, Direction, act=direct, sandboxed=False),
]
