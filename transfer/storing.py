"""Makes the rows of an imported conversation: private, in no project, and at rest."""

import hashlib
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from conversations.details import failure
from conversations.models import Conversation, Entry
from conversations.search.indexing import index_conversation
from conversations.statuses import UNSETTLED, EntryKind, EntryStatus
from transfer.document import Record
from transfer.models import Import, Origin
from transfer.sources.branches import Found
from workspaces.models import User

AUTHORED = (EntryKind.MESSAGE, EntryKind.COMMAND, EntryKind.UNDO)
COPIED = {"replaced_by", "model", "usage", "interruptions", "sources"}
UNDONE = "The file changes of an earlier turn were undone."
BATCH = 500


class Rows(NamedTuple):
    conversation: Conversation
    entries: list[Entry]


def digest_of(job: Import, found: Found) -> str:
    """A conversation that has gone on since is another one, so that nothing new is lost."""
    digest = hashlib.sha256(f"{job.importer_id} {job.workspace_id} {found.key!r}".encode())
    if not found.key:
        digest.update(found.document.title.encode())
    for entry in found.document.entries:
        digest.update(entry.model_dump_json(include={"kind", "blocks", "files"}).encode())
    return digest.hexdigest()


def is_here(digest: str) -> bool:
    return Origin.objects.filter(digest=digest, conversation__deleted_at=None).exists()


def rows_for(job: Import, found: Found) -> Rows:
    """Return unsaved rows. This is too slow for a transaction, which may not idle."""
    document, records = found.document, found.document.entries
    if any(record.status in UNSETTLED for record in records):  # It was exported mid-turn.
        records = [*records, Record(kind=EntryKind.OUTCOME, status=EntryStatus.STOPPED)]
    times = [record.created_at for record in records if record.created_at]
    at = document.created_at or min(times, default=timezone.now())
    conversation = Conversation(
        workspace_id=job.workspace_id,
        creator=job.importer,
        assignee=job.importer,
        title=document.title or _opening(records),
        titled=True,
        seq=1,
        length=len(records),
        usage=document.usage.model_dump(),
        created_at=at,
        active_at=document.active_at or max(times, default=at),
        archived_at=timezone.now() if found.archived else None,
    )
    entries = []
    for number, record in enumerate(records, 1):
        at = record.created_at or at
        entries.append(entry := _entry(conversation, number, record, at))
        if record.stands and record.status == EntryStatus.DONE:
            if record.kind == EntryKind.CLEAR:
                conversation.editable = None
            elif record.kind == EntryKind.MESSAGE:
                conversation.editable = number if entry.author_id else None
    return Rows(conversation, entries)


def save(rows: Rows, digest: str) -> None:
    """Call this in a transaction. It announces nothing: an import does so once for all."""
    rows.conversation.save(force_insert=True)
    Origin.objects.filter(digest=digest).delete()  # That of a deleted conversation.
    Origin.objects.create(conversation=rows.conversation, digest=digest)
    for start in range(0, len(rows.entries), BATCH):
        Entry.objects.bulk_create(rows.entries[start : start + BATCH])
    # A vast text takes longer to index than a transaction may idle. Workers make up for a crash.
    transaction.on_commit(lambda: index_conversation(rows.conversation.pk), robust=True)


def _opening(records: list[Record]) -> str:
    said = (each.blocks[0].text for each in records if each.kind == EntryKind.MESSAGE)
    return " ".join(next(said, "")[:200].split())[:80]


def _entry(conversation: Conversation, number: int, record: Record, at: datetime) -> Entry:
    importer, details = conversation.creator, _details(record)
    # A name in a file is only a name. The one account that it can stand for is the importer's.
    is_theirs = record.kind in AUTHORED and record.author in ("", importer.name)
    if record.kind in AUTHORED and not is_theirs:
        details["author"] = record.author
    if record.kind == EntryKind.MESSAGE:
        details["note"] = _note(record, at, importer)
    status = record.status
    if status in UNSETTLED:
        status = EntryStatus.UNKNOWN if status == EntryStatus.RUNNING else EntryStatus.STOPPED
    return Entry(
        conversation_id=conversation.pk,
        number=number,
        seq=1,
        kind=record.kind,
        status=status,
        superseded=not record.stands,
        author_id=importer.pk if is_theirs else None,
        blocks=[
            {"type": each.type, "text": each.text}
            | ({"name": each.name} if each.type == "call" else {})
            for each in record.blocks
        ],
        details=details,
        created_at=at,
        settled_at=at,
    )


def _details(record: Record) -> dict[str, Any]:
    details = {key: value for key, value in record.model_dump(include=COPIED).items() if value}
    if record.error:
        details["error"] = failure("imported", record.error.message, record.error.raw)
    if record.files and record.kind != EntryKind.UNDO:
        more = record.changed - len(record.files)
        details["left_out"] = record.files + ([f"{more:,} more"] if more > 0 else [])
    match record.kind:
        case EntryKind.MESSAGE if record.steered:
            details["steered"] = True
        case EntryKind.OUTCOME if record.command:
            details["command"] = record.command
        case EntryKind.SUMMARY:
            details["kept_from"] = details["until"] = record.kept_from
            details |= {"pinned": record.pinned} if record.pinned else {}
        case EntryKind.TASK if record.task:
            details["task"] = {"number": 0, **record.task.model_dump()}
        case EntryKind.UNDO:
            count = max(record.changed, len(record.files))
            changes = {"files": count, "added": 0, "removed": 0, "paths": record.files}
            details |= {"note": UNDONE, "undone": True, "changes": changes}
    return details


def _note(record: Record, at: datetime, importer: User) -> str:
    sent_at = at.astimezone(ZoneInfo(importer.time_zone))
    note = f"{record.author or importer.name}, {sent_at:%a %Y-%m-%d %H:%M %Z}, imported"
    if record.files:
        note += f" without its files ({', '.join(record.files)})"
    return note.replace("<", "&lt;")
