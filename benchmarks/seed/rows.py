"""Writes in bulk the rows that real sign-ups and real turns leave."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.contrib.auth.hashers import make_password
from django.db import connection, models, transaction
from django.utils import timezone

from agents.models import Prompt
from agents.prompt import stored_prompt
from agents.traces import wire_form
from benchmarks.model import MODEL
from conversations import memory
from conversations.changes import changing
from conversations.details import Details, Memory, add_tokens
from conversations.models import Conversation, Entry, Run
from conversations.search.indexing import index
from conversations.statuses import EntryKind, EntryStatus, RunStatus
from providers.estimate import estimate
from providers.exchange import Tokens
from providers.known import SAFE_WINDOW
from providers.models import Usage
from providers.routing import endpoints
from workspaces.models import User
from workspaces.people import add_person, join_workspace

WORKSPACE = "Bench"
BATCH = 2000
TABLES: tuple[Any, ...] = (Conversation, Run, Entry, Usage)  # Each after those that it points to.


def add_accounts(*, accounts: list[dict[str, str]]) -> None:
    hashes = {password: make_password(password) for password in {a["password"] for a in accounts}}
    for account in accounts:
        user = add_person(email=account["email"], name=account["name"])
        user.password = hashes[account["password"]]  # Hashing is slow on purpose, so it is shared.
        user.save(update_fields=["password"])
        join_workspace(user=user, name=WORKSPACE)


def add_workspace(*, email: str, name: str) -> str:
    return str(join_workspace(user=add_person(email=email, site_admin=True), name=name).pk)


def store_chats(*, email: str, histories: dict[str, list[str]]) -> list[str]:
    """Store a conversation for each title, the last as the newest, and return their ids."""
    user = User.objects.get(email=email)
    workspace = user.memberships.get().workspace
    prompt = stored_prompt(Conversation(workspace=workspace), window=SAFE_WINDOW, sandbox=True)
    call = _model_call(prompt)
    ids: list[str] = []
    rows: list[models.Model] = []
    for title, history in histories.items():
        at = timezone.now() - timedelta(minutes=len(histories) - len(ids))
        conversation = Conversation(
            workspace=workspace,
            creator=user,
            assignee=user,
            title=title,
            titled=True,
            model=MODEL,
            created_at=at,
            active_at=at,
        )
        ids.append(str(conversation.pk))
        rows.append(conversation)
        for said, replied in zip(history[::2], history[1::2], strict=True):
            rows += _turn(conversation, said, replied, call, prompt)
        if len(rows) >= BATCH or len(ids) == len(histories):
            _save(rows)
            rows.clear()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # Autovacuum would have, had the rows come at a human pace.
    return ids


def store_summary(*, conversation_id: str, keep: int) -> None:
    """Leave a summary and the last `keep` entries in the model's view."""
    with changing(UUID(conversation_id)) as change:
        first = change.conversation.length - keep + 1
        blocks = [{"type": "text", "text": "What came before."}]
        details = Details(kept_from=first, until=first)
        memory.measure(change, change.add(EntryKind.SUMMARY, blocks=blocks, details=details))


@transaction.atomic  # Or a worker would begin to index chats that are half stored.
def _save(rows: list[models.Model]) -> None:
    for table in TABLES:
        table.objects.bulk_create([row for row in rows if isinstance(row, table)], BATCH)
    behind = [row.pk for row in rows if isinstance(row, Conversation)]
    while behind:
        behind = [update.id for update in index(behind) if update.rest]


def _model_call(prompt: Prompt) -> Details:
    """Return the details that every stored reply shares."""
    endpoint = endpoints(MODEL)[0]
    called = wire_form.record(endpoint, prompt)
    return Details(
        model=MODEL,
        provider=endpoint.provider,
        provider_id=endpoint.provider_id,
        called=called,
        signer=called["signer"],
        first_token=0.0,
    )


def _turn(
    conversation: Conversation, said: str, replied: str, call: Details, prompt: Prompt
) -> Iterator[models.Model]:
    user, at = conversation.creator, conversation.active_at
    usage = Tokens(input=estimate(said), cached=0, output=estimate(replied), cost=None)
    conversation.usage = add_tokens(conversation.usage, usage)
    run = Run(
        conversation_id=conversation.pk,
        starter_id=user.pk,
        status=RunStatus.COMPLETED,
        model=MODEL,
        effort=conversation.effort,
        prompt=prompt.pk,
        steps=1,
        attempt=1,
        usage=usage,
        created_at=at,
        ended_at=at,
    )

    def entry(kind: EntryKind, details: Details, text: str = "", **fields: Any) -> Entry:
        conversation.length += 1
        conversation.seq += 1
        return Entry(
            conversation_id=conversation.pk,
            number=conversation.length,
            seq=conversation.seq,
            kind=kind,
            run_id=run.pk,
            blocks=[{"type": "text", "text": text}] if text else [],
            details=details,
            created_at=at,
            **fields,
        )

    yield run
    conversation.editable = conversation.length + 1
    note = Details(note=f"{user.name}, {at:%a %Y-%m-%d %H:%M %Z}")
    yield entry(EntryKind.MESSAGE, note, said, author_id=user.pk, message_id=uuid4())
    reply = call | Details(view=conversation.seq, usage=usage)
    yield entry(EntryKind.REPLY, reply, replied, settled_at=at)
    tokens = usage["input"] + usage["output"]
    conversation.memory = Memory(tokens=tokens, entry=conversation.length, summarised=False)
    outcome = Details(model=MODEL, interruptions=0, usage=usage)
    yield entry(EntryKind.OUTCOME, outcome, status=EntryStatus.COMPLETED)
    yield Usage(
        person_id=user.pk,
        workspace_id=conversation.workspace_id,
        run_id=run.pk,
        purpose=Usage.Purpose.REPLY,
        model=MODEL,
        provider=call["provider"],
        **usage,
    )
