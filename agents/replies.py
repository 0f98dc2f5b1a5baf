"""The step that calls the model: one try, streamed into one reply entry."""

from dataclasses import dataclass
from functools import cached_property

from agents import retries
from agents.context import request_for
from agents.ledger import charge
from agents.models import Prompt
from agents.streaming import Stream
from agents.traces import wire_form
from conversations.changes import Change
from conversations.details import Details, failure
from conversations.leases import Lease, holding
from conversations.models import Entry, Run
from conversations.runs import end_run
from conversations.statuses import EntryKind, EntryStatus, RunStatus
from providers import wire
from providers.exchange import Answer, Endpoint, ProviderError, Request
from providers.models import Usage

OUTPUT_LIMIT = failure(
    "output_limit", "The reply reached the model's length limit. Send “continue” to go on."
)


@dataclass
class ModelCall:
    reply: Entry
    endpoint: Endpoint
    prompt: Prompt
    effort: str
    needs_title: bool
    stream: Stream | None = None

    @cached_property
    def request(self) -> Request:
        return request_for(self.reply, self.prompt, self.effort)


def begin(change: Change, run: Run, endpoint: Endpoint, prompt: Prompt) -> ModelCall:
    details = Details(
        model=run.model,
        provider=endpoint.provider,
        provider_id=endpoint.provider_id,
        called=wire_form.record(endpoint, prompt),
        view=change.seq,
    )
    reply = change.add(EntryKind.REPLY, status=EntryStatus.STREAMING, details=details)
    conversation = change.conversation
    needs_title = not conversation.titled and not conversation.usage["output"]
    return ModelCall(reply, endpoint, prompt, run.effort, needs_title)


async def ask(call: ModelCall, stream: Stream) -> Answer | ProviderError:
    call.stream = stream
    try:
        return await wire.stream(call.endpoint, call.request, stream)
    except ProviderError as error:
        return error


def finish(lease: Lease, call: ModelCall, answer: Answer | ProviderError) -> bool:
    """Store how the try went, and return whether the run goes on."""
    with holding(lease) as (change, run):
        if isinstance(answer, Answer):
            _keep(change, run, call, answer)
        else:
            call.reply.details["error"] = retries.as_failure(answer, call.endpoint)
            cut_short(change, run, call, EntryStatus.FAILED)
            retries.after_failure(change, run, call.endpoint, answer)
        return change.run is run


def cut_short(change: Change, run: Run, call: ModelCall, status: EntryStatus) -> None:
    """Keep the text so far. The provider reports no usage for it, but bills it all the same."""
    blocks = call.stream.blocks if call.stream else []
    details = call.reply.details | _timing(call)
    if blocks:
        details["usage"] = wire.estimated_tokens(call.endpoint, call.request, blocks)
        charge(change, run, call.endpoint, details["usage"], Usage.Purpose.REPLY)
    change.settle(call.reply, status, blocks=blocks, details=details)


def _keep(change: Change, run: Run, call: ModelCall, answer: Answer) -> None:
    details = (
        call.reply.details | _timing(call) | Details(usage=answer.tokens, signer=answer.signer)
    )
    change.settle(call.reply, EntryStatus.DONE, blocks=answer.blocks, details=details)
    change.update(run, steps=run.steps + 1, crashes=0, retry=None)
    charge(change, run, call.endpoint, answer.tokens, Usage.Purpose.REPLY)
    calls = [block for block in answer.blocks if block["type"] == "call"]
    for block in calls:
        own = {"type": "call", "name": block["name"], "text": block["text"]}
        change.add(EntryKind.TOOL, status=EntryStatus.PENDING, blocks=[own])
    if calls:
        return
    if answer.truncated:
        end_run(change, run, RunStatus.FAILED, OUTPUT_LIMIT)
    else:
        end_run(change, run, RunStatus.COMPLETED)


def _timing(call: ModelCall) -> Details:
    if call.stream is None or call.stream.began_at is None:
        return {}
    return {"first_token": (call.stream.began_at - call.reply.created_at).total_seconds()}
