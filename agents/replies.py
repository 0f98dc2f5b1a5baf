"""The step that calls the model: one try, streamed into one reply or summary entry."""

from dataclasses import dataclass

from agents import compaction, retries, summaries
from agents.calls import room_for_each
from agents.compaction import Situation
from agents.context import with_memories
from agents.ledger import charge
from agents.memories.recalling import newly_relevant
from agents.models import Prompt
from agents.streaming import Stream
from agents.traces import wire_form
from agents.web import sources
from conversations import memory
from conversations.changes import Change
from conversations.details import Details, failure
from conversations.leases import Lease, holding
from conversations.models import Entry, Run
from conversations.runs import complete_run, end_run
from conversations.statuses import EntryKind, EntryStatus, RunStatus
from providers import wire
from providers.estimate import estimate_request
from providers.exchange import Answer, Block, Endpoint, Fault, ProviderError, Request
from providers.models import Usage

SHRINK = 0.7  # What is assumed to fit, of a request that did not.
SMALLEST_WINDOW = 1000
OUTPUT_LIMIT = failure(
    "output_limit", "The reply reached the model's length limit. Send “continue” to go on."
)
NOTHING_TO_SUMMARISE = (
    "Summarising cannot make more room. Shorten the message, or pick a model with a larger window."
)


@dataclass
class ModelCall:
    entry: Entry
    endpoint: Endpoint
    request: Request
    situation: Situation
    needs_title: bool
    stream: Stream | None = None

    @property
    def is_summary(self) -> bool:
        return self.entry.kind == EntryKind.SUMMARY


def begin(
    change: Change,
    run: Run,
    endpoint: Endpoint,
    prompt: Prompt,
    now: Situation,
    plan: Details | None,
) -> ModelCall:
    """Begin the summary that `plan` describes, or without one the agent's next reply."""
    details = Details(
        model=run.model,
        provider=endpoint.provider,
        provider_id=endpoint.provider_id,
        called=wire_form.record(endpoint, prompt),
        view=change.seq,
    )
    if memories := [] if plan else newly_relevant(change.conversation, now.view, now.window):
        details["memories"] = memories
    if any(each["private"] for each in memories):
        details["private"] = True
    kind = EntryKind.SUMMARY if plan else EntryKind.REPLY
    entry = change.add(kind, status=EntryStatus.STREAMING, details=details | (plan or {}))
    request = (
        summaries.request_for(now.view, plan) if plan else with_memories(now.request, memories)
    )
    conversation = change.conversation
    needs_title = not (plan or conversation.titled or conversation.usage["output"])
    return ModelCall(entry, endpoint, request, now, needs_title)


async def ask(call: ModelCall, stream: Stream) -> Answer | ProviderError:
    call.stream = stream
    try:
        answer = await wire.stream(call.endpoint, call.request, stream)
    except ProviderError as error:
        return error
    if call.is_summary and not answer.text.strip():
        sentence = f"{call.endpoint.provider} sent an empty summary."
        return ProviderError(Fault.CUT, sentence, passing=True)
    return answer


def may_end_run(answer: Answer | ProviderError) -> bool:
    return isinstance(answer, ProviderError) or all(b["type"] != "call" for b in answer.blocks)


def finish(lease: Lease, call: ModelCall, answer: Answer | ProviderError) -> bool:
    """Store how the try went, and return whether the run goes on."""
    with holding(lease) as (change, run):
        if isinstance(answer, ProviderError):
            _fail(change, run, call, answer)
        elif call.is_summary:
            _keep_summary(change, run, call, answer)
        else:
            _keep_reply(change, run, call, answer)
        return change.run is run and not run.awaiting


def cut_short(change: Change, run: Run, call: ModelCall, status: EntryStatus) -> None:
    """Keep the text so far."""
    blocks = call.stream.blocks if call.stream else []
    details = call.entry.details | _timing(call) | charge_estimate(change, run, call, blocks)
    change.settle(call.entry, status, blocks=blocks, details=details)


def charge_estimate(change: Change, run: Run, call: ModelCall, blocks: list[Block]) -> Details:
    """A provider reports no usage for an answer that was cut off, but bills it all the same."""
    if not blocks:
        return {}
    read = 0 if call.is_summary else call.situation.size  # Mostly the provider's own last count.
    tokens = wire.estimated_tokens(call.endpoint, call.request, blocks, read)
    charge(change, run, call.endpoint, tokens, Usage.Purpose(call.entry.kind))
    return {"usage": tokens}


def _fail(change: Change, run: Run, call: ModelCall, error: ProviderError) -> None:
    call.entry.details["error"] = cause = retries.as_failure(error, call.endpoint)
    cut_short(change, run, call, EntryStatus.FAILED)
    if error.fault != Fault.OVERFLOW:
        return retries.after_failure(change, run, call.endpoint, error)
    change.update(call.entry, superseded=True)  # Any text came from a prompt that was cut.
    now = call.situation
    fits = int(min(estimate_request(call.request), now.window) * SHRINK)
    if now.window > SMALLEST_WINDOW if call.is_summary else compaction.after_overflow(now):
        change.update(run, ceiling=max(fits, SMALLEST_WINDOW), retry=None)
    else:
        cause = cause | {"message": f"{cause['message']} {NOTHING_TO_SUMMARISE}"}
        end_run(change, run, RunStatus.FAILED, cause)


def _keep(change: Change, run: Run, call: ModelCall, answer: Answer, blocks: list[Block]) -> None:
    facts = _timing(call) | Details(usage=answer.tokens, signer=answer.signer)
    change.settle(call.entry, EntryStatus.DONE, blocks=blocks, details=call.entry.details | facts)
    change.update(run, crashes=0, retry=None)
    charge(change, run, call.endpoint, answer.tokens, Usage.Purpose(call.entry.kind))
    memory.measure(change, call.entry)


def _keep_summary(change: Change, run: Run, call: ModelCall, answer: Answer) -> None:
    text = summaries.bounded(answer.text, call.endpoint.window)
    _keep(change, run, call, answer, [{"type": "text", "text": text}])
    earlier = call.situation.view.summary
    if earlier and earlier.run_id == run.pk and compaction.is_partial(earlier):
        change.update(earlier, superseded=True)  # People see one summary, however many its parts.


def _keep_reply(change: Change, run: Run, call: ModelCall, answer: Answer) -> None:
    calls = [block for block in answer.blocks if block["type"] == "call"]
    if not calls:
        root = change.conversation.root_id
        call.entry.details |= sources.behind(root, run, call.request, answer.text)
    _keep(change, run, call, answer, answer.blocks)
    change.update(run, steps=run.steps + 1, ceiling=None)
    for block in calls:
        own = {"type": "call", "name": block["name"], "text": block["text"]}
        details = Details(room=room_for_each(len(calls), call.endpoint.window))
        change.add(EntryKind.TOOL, status=EntryStatus.PENDING, blocks=[own], details=details)
    if calls:
        return
    if answer.truncated:
        end_run(change, run, RunStatus.FAILED, OUTPUT_LIMIT)
    else:
        complete_run(change, run)


def _timing(call: ModelCall) -> Details:
    if call.stream is None or call.stream.began_at is None:
        return {}
    return {"first_token": (call.stream.began_at - call.entry.created_at).total_seconds()}
