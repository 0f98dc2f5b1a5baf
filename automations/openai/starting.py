"""Starts a request's turn, unless the request repeats one that has been started already."""

import hashlib
from datetime import timedelta
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone

from artifacts.readers import in_turn
from artifacts.uploads import discard_stored
from automations.openai.history import Files, read_files, start_conversation
from automations.openai.models import Completion
from automations.openai.requests import ChatRequest
from core.database import database
from providers.routing import choose_model
from workspaces.access import workspace_of
from workspaces.idempotency import KEY_REUSED, LIFETIME, check_key
from workspaces.models import Token

RETRIED_WITHIN = timedelta(minutes=30)  # The official clients wait ten minutes for each try.


class Attempt(NamedTuple):
    """What tells a repeat from a new request."""

    token: Token
    fingerprint: str
    key: str
    is_retry: bool


def attempt_of(token: Token, headers: dict[bytes, bytes], body: bytes) -> Attempt:
    key = headers.get(b"idempotency-key", b"").decode("latin-1")
    check_key(key)
    # The official clients send no key, but they do number their tries.
    is_retry = headers.get(b"x-stainless-retry-count", b"0") != b"0"
    return Attempt(token, hashlib.sha256(body).hexdigest(), key, is_retry)


async def start(request: ChatRequest, attempt: Attempt) -> Completion:
    if (attempt.key or attempt.is_retry) and (earlier := await database(_earlier, attempt)):
        return earlier
    files: Files = []
    try:
        if any(turn.uploads for turn in request.turns):
            workspace = await database(workspace_of, attempt.token)
            await in_turn(lambda: read_files(request, attempt.token, workspace, files))
    except Exception:
        await in_turn(lambda: _discard(files))
        raise
    return await database(_start, request, attempt, files)


def note_delivery(completion: Completion) -> None:
    """A client that has its answer does not retry, so a like request is now another one."""
    if not completion.key:
        Completion.objects.filter(pk=completion.pk).delete()


def _start(request: ChatRequest, attempt: Attempt, files: Files) -> Completion:
    token = attempt.token
    try:
        workspace, model = workspace_of(token), choose_model(asked=request.model)
        with transaction.atomic():
            run = start_conversation(request, token, workspace, model, files)
            return Completion.objects.create(  # A twin waits here, on the key's unique index.
                conversation=run.conversation,
                run=run,
                token=token,
                fingerprint=attempt.fingerprint,
                key=attempt.key,
            )
    except Exception as error:
        _discard(files)
        if isinstance(error, IntegrityError) and attempt.key and (twin := _earlier(attempt)):
            return twin
        raise


def _earlier(attempt: Attempt) -> Completion | None:
    now, like = timezone.now(), Completion.objects.filter(token=attempt.token, key=attempt.key)
    if attempt.key:
        like.filter(created_at__lt=now - LIFETIME).delete()
    else:
        like = like.filter(fingerprint=attempt.fingerprint, created_at__gt=now - RETRIED_WITHIN)
    found = like.select_related("run").order_by("created_at").last()
    if found and found.fingerprint != attempt.fingerprint:
        raise KEY_REUSED.again()
    return found


def _discard(files: Files) -> None:
    for each in files:
        for file in each:
            discard_stored(file)
