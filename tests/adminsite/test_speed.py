"""Django admin on a large site, and sharing a very long conversation."""

import time
from statistics import median

import pytest
from django.db import connection

from conversations.models import Conversation, Entry, Run
from conversations.shares.actions import make_share
from providers.models import Usage
from tests.adminsite.rows import one_of_each
from workspaces.models import AuditRecord

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

SEEDS = 20
TIMES = {Conversation: 5000, Run: 25_000, Usage: 25_000, AuditRecord: 25_000}


def multiply(model, times, **changed):
    """Copy each row `times` over, a minute apart."""
    fields = [f for f in model._meta.concrete_fields if not f.db_returning]
    changed |= {"id": "gen_random_uuid()", "created_at": "created_at - n * interval '1 minute'"}
    columns = ", ".join(f'"{each.column}"' for each in fields)
    values = ", ".join(changed.get(each.column, f'"{each.column}"') for each in fields)
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns})"
            f" SELECT {values} FROM generate_series({times}, 1, -1) n, {table}"
        )
        cursor.execute(f"ANALYZE {table}")


def milliseconds(action):
    began = time.perf_counter()
    action()
    return round((time.perf_counter() - began) * 1000)


def test_pages_answer_in_200_ms(client):
    made, *_ = [one_of_each("failed" if n == 0 else "completed") for n in range(SEEDS)]
    for model, times in TIMES.items():
        multiply(model, times)
    person, workspace = made.person.pk, made.workspace.pk
    pages = ["", *(f"find/?q={row.pk}" for row in (made.run, made.attachment, made.token))]
    for page, queries in {
        "conversations/conversation": ["", "state=deleted", f"person={person}", "q=nothing"],
        "conversations/run": ["", "status=stopped", "model=rare", f"workspace={workspace}"],
        "providers/usage": ["", "model=rare", "purpose__exact=summary", f"q={person}"],
        "workspaces/auditrecord": ["", "p=200", "action__exact=read", f"q={person}"],
    }.items():
        pages += [f"{page}/?{query}" for query in queries]

    def load(page):
        assert client.get(f"/admin/{page}", follow=True).status_code == 200

    took = {page: median(milliseconds(lambda p=page: load(p)) for _ in range(3)) for page in pages}
    print(*(f"{ms:5} ms  /admin/{page}" for page, ms in took.items()), sep="\n")
    assert max(took.values()) < 200


def test_sharing_10_000_entries_holds_the_conversation_for_under_3_seconds():
    made = one_of_each()
    made.entry.delete()
    blocks = [{"type": "text", "text": "word " * 200}]
    Entry.objects.bulk_create(
        Entry(conversation=made.conversation, number=n, seq=1, kind="reply", blocks=blocks)
        for n in range(1, 10_001)
    )
    took = milliseconds(lambda: make_share(conversation=made.conversation, by=made.person))
    print(f"{took} ms")
    assert took < 3000
