"""Makes a large site quickly, by copying one person's chats within the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, models

from conversations.models import Conversation, Entry, Run
from conversations.search.models import SearchBlock
from providers.models import Usage
from workspaces.models import AuditAction, AuditRecord, User

CHATS = "(SELECT id FROM conversations_conversation WHERE creator_id = %(owner)s)"
ORIGINALS: dict[Any, str] = {  # Conversations come last, since the others are found by them.
    SearchBlock: f"conversation_id IN {CHATS}",
    Entry: f"conversation_id IN {CHATS}",
    Run: f"conversation_id IN {CHATS}",
    Usage: "person_id = %(owner)s",
    Conversation: "creator_id = %(owner)s",
}
PEOPLE = ("creator_id", "starter_id", "author_id", "person_id")
IDS = ("id", "conversation_id", "run_id", "message_id")
AUDIT = f"""
    INSERT INTO {AuditRecord._meta.db_table}
        (action, actor_id, actor, workspace_id, target_kind, target_id, details, created_at)
    SELECT %(action)s, creator_id, 'someone', workspace_id, 'conversation', chat.id, '{{}}',
           run.created_at
    FROM conversations_run run JOIN conversations_conversation chat ON chat.id = conversation_id
    ORDER BY run.created_at
"""
INDEXES = """
    SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = %s::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
"""


def multiply(*, email: str, other: str, times: int) -> str:
    """Leave `times` as many chats, each copy a day older, and return the id of the oldest run.

    The oldest copy is `other`'s. The first person becomes a site admin.
    """
    owner = User.objects.get(email=email)
    User.objects.filter(pk=owner.pk).update(site_admin=True)
    values: Any = {"owner": owner.pk, "other": User.objects.get(email=other).pk, "last": times - 1}
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # Checks no foreign keys.
        cursor.execute("SET maintenance_work_mem = '512MB'")
        for table, originals in ORIGINALS.items():
            with _without_indexes(table):
                cursor.execute(_copy(table, originals), values)
        with _without_indexes(AuditRecord):
            cursor.execute(AUDIT, {"action": AuditAction.SHARED.value})
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")  # So that neither runs beside the measurements.
    return str(Run.objects.earliest("created_at").pk)


def _copy(table: Any, originals: str) -> str:
    fields = [f for f in table._meta.concrete_fields if not isinstance(f, models.AutoField)]
    name, columns = table._meta.db_table, ", ".join(f'"{field.column}"' for field in fields)
    return f"""
        INSERT INTO {name} ({columns})
        SELECT copied.* FROM generate_series(%(last)s, 1, -1) AS copy, LATERAL (
            SELECT {", ".join(map(_copied, fields))} FROM {name} WHERE {originals} OFFSET 0
        ) copied
    """


def _copied(field: Any) -> str:
    column = f'"{field.column}"'
    if field.column in PEOPLE:
        return (
            f"CASE WHEN copy = %(last)s AND {column} IS NOT NULL THEN %(other)s ELSE {column} END"
        )
    if field.column in IDS:
        return f"md5({column}::text || copy)::uuid"
    if isinstance(field, models.DateTimeField):
        return f"{column} - copy * interval '1 day'"
    return column


@contextmanager
def _without_indexes(table: Any) -> Iterator[None]:
    """Building an index afterwards is several times quicker than keeping it up."""
    with connection.cursor() as cursor:
        cursor.execute(INDEXES, [table._meta.db_table])
        indexes = cursor.fetchall()
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {name}")
        yield
        for _, definition in indexes:
            cursor.execute(definition)
