"""Reads a run's entries and says what to do next.

Starting, resuming after a card and recovering from a crash are all this one question.
"""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from agents import checkouts, compaction, replies, retries, reviews
from agents.calls import Batch, Ending
from agents.checkouts import Prepare
from agents.compaction import Situation
from agents.context import view_at
from agents.models import Prompt
from agents.prompt import stored_prompt
from agents.replies import ModelCall
from conversations import folder, queue
from conversations.background import reports
from conversations.changes import Change
from conversations.details import Failure, failure
from conversations.leases import Lease, holding
from conversations.models import Entry, Run
from conversations.statuses import MODEL_CALLS, UNSETTLED, EntryKind, EntryStatus, RunStatus
from conversations.subagents import reports as subagent_reports
from core.prepared import prepared
from providers.exchange import Endpoint
from workspaces.models import Project

MAX_STEPS = 250
MAX_CRASHES = 3
PROJECT_POLL = 0.5

STEP_LIMIT = failure(
    "step_limit", f"The agent paused after {MAX_STEPS} steps. Send “continue” to let it go on."
)
KEEPS_CRASHING = failure(
    "keeps_crashing",
    f"A server died {MAX_CRASHES} times in a row on the same step of this turn, so it was ended.",
)
NO_PROVIDER = failure(
    "no_provider", "No provider is left for this model. Pick another, or ask a site admin."
)
INTERRUPTED = failure("interrupted", "The worker went away during this call.")


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class End:
    """The run can take no more steps."""

    error: Failure | None = None


@dataclass(frozen=True)
class Await:
    """Every call that has no result is waiting for a subagent."""


Step = ModelCall | Batch | Prepare | Pause | Await | End


def next_step(lease: Lease, ended: list[Ending], *, sandbox: bool) -> Step:
    """Store the calls that have just `ended`, in the same commit as the decision."""
    with holding(lease, stopping=True) as (change, run):
        for ending in ended:
            change.settle_call(*ending)
        if ended and run.crashes:
            change.update(run, crashes=0)
        return End() if run.status == RunStatus.STOPPING else _decide(change, run, sandbox)


def _decide(change: Change, run: Run, sandbox: bool) -> Step:
    if run.crashes >= MAX_CRASHES:
        return End(KEEPS_CRASHING)
    if not (endpoints := retries.remaining_endpoints(run)):
        return End(NO_PROVIDER)
    root = change.conversation.root
    permissions = root.permissions_for(change.turn)
    project = root.project if root.shares_folder else None
    if checkouts.lead_sync(change, run, endpoints[0].window):
        return End()
    if run.prompt:
        prompt, unfinished = Prompt.objects.get(pk=run.prompt), _unfinished(run.pk)
    else:
        prompt = stored_prompt(
            change.conversation, window=endpoints[0].window, sandbox=sandbox, mode=permissions
        )
        unfinished = _unfinished(run.pk) if root.checkout_id else []
        change.update(run, prompt=prompt.pk)
    if calls := [entry for entry in unfinished if entry.kind == EntryKind.TOOL]:
        if not (calls := [call for call in calls if "awaits" not in call.details]):
            return Await()
        if project and (delay := _wait_for(project)):
            return delay
        if preparation := checkouts.preparation(change, calls):
            return preparation
        offered = [tool.name for tool in prompt.specs]
        may_write = project is None or folder.holds(run)
        due, shared = bool(root.unplaced), change.turn.delegated
        reviewed = reviews.is_under_review(root)
        return Batch(calls, offered, permissions, root.sandbox, may_write, due, shared, reviewed)
    if run.steps >= MAX_STEPS:
        return End(STEP_LIMIT)
    if (seconds := retries.seconds_until_retry(run)) > 0:
        return Pause(seconds)
    lost = [entry for entry in unfinished if entry.status == EntryStatus.STREAMING]
    for earlier_try in unfinished:
        _supersede(change, earlier_try)
    if not run.command:  # A summary would swallow them unanswered.
        reports.deliver(change)
        subagent_reports.deliver(change)
    queue.deliver_steers(change)
    step = _call_model(change, run, endpoints[0], prompt)
    if lost and isinstance(step, ModelCall):  # Its request was much the same as this one.
        usage = replies.charge_estimate(change, run, step, lost[0].blocks)
        change.update(lost[0], details=lost[0].details | usage)
    return step


def _wait_for(project: Project) -> Pause | End | None:
    if project.status == Project.Status.PREPARING:
        return Pause(PROJECT_POLL)
    if project.needs_clone:
        sentence = "The project's repository could not be cloned. Fix that in its settings."
        return End(failure("not_cloned", sentence, project.log))
    return None


def _call_model(change: Change, run: Run, endpoint: Endpoint, prompt: Prompt) -> ModelCall | End:
    conversation = change.conversation
    view = view_at(conversation.pk, before=conversation.length + 1, seq=change.seq)
    window = min(endpoint.window, run.ceiling or endpoint.window)
    now = Situation(view, view.request(prompt, run.effort), conversation.memory, window)
    if run.command:
        if not (plan := compaction.on_request(now, run.argument)):
            return End()
    elif (fixed := now.fixed) >= endpoint.window:
        sentence = (
            f"The agent's instructions and tools alone take about {fixed:,} tokens, and "
            f"{run.model} holds {endpoint.window:,}. Pick a model with a larger window."
        )
        return End(failure("window_too_small", sentence))
    else:
        plan = compaction.after_overflow(now) if run.ceiling else compaction.when_full(now)
    return replies.begin(change, run, endpoint, prompt, now, plan)


@prepared
def _unfinished(run: UUID) -> QuerySet[Entry]:
    failed_try = Q(kind__in=MODEL_CALLS, status=EntryStatus.FAILED, superseded=False)
    return Entry.objects.filter(Q(status__in=UNSETTLED) | failed_try, run=run).order_by("number")


def _supersede(change: Change, reply: Entry) -> None:
    if reply.status == EntryStatus.STREAMING:
        details = reply.details | {"error": INTERRUPTED}
        change.settle(reply, EntryStatus.FAILED, details=details, superseded=True)
    else:
        change.update(reply, superseded=True)
