"""Counts a model call's tokens against its run, its conversation and the usage ledger."""

from conversations.changes import Change
from conversations.details import add_tokens
from conversations.models import Run
from providers.exchange import Endpoint, Tokens
from providers.models import Usage


def charge(
    change: Change, run: Run, endpoint: Endpoint, tokens: Tokens, purpose: Usage.Purpose
) -> None:
    record(change, run, tokens, purpose, model=run.model, provider=endpoint.provider)


def record(
    change: Change, run: Run, tokens: Tokens, purpose: Usage.Purpose, *, model: str, provider: str
) -> None:
    Usage.objects.create(
        person_id=run.starter_id,
        workspace_id=change.conversation.workspace_id,
        run_id=run.pk,
        purpose=purpose,
        model=model,
        provider=provider,
        **tokens,
    )
    change.update(run, usage=add_tokens(run.usage, tokens))
    change.edit(usage=add_tokens(change.conversation.usage, tokens))
    if parent := change.parent:
        parent.update(change.turn, usage=add_tokens(change.turn.usage, tokens))
        parent.edit(usage=add_tokens(parent.conversation.usage, tokens))
