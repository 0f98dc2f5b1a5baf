"""Begins an import, takes its parts, and ends it. A worker does the reading, in `reading`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from conversations import events
from conversations.visibility import topic_for
from core import jobs
from core.errors import RefusalError
from transfer import parts
from transfer.models import Import, ImportStatus
from workspaces import audit
from workspaces.models import AuditAction, Member, User, Workspace

MAX_BYTES = 4 << 30
LEASE = timedelta(seconds=30)
UPLOAD_PATIENCE = timedelta(hours=1)
REPORT_LIFETIME = timedelta(days=30)


def begin(*, workspace: Workspace, importer: User, size: int) -> Import:
    """It takes the place of an upload that the person left unfinished."""
    if size > MAX_BYTES:
        sentence = f"The file is over {MAX_BYTES >> 30} GB. Import only the JSON files in it."
        raise RefusalError("too_large", sentence, status=413)
    if not size:
        raise RefusalError("invalid", "The file is empty.")
    with transaction.atomic():
        Member.objects.select_for_update().filter(workspace=workspace, user=importer).first()
        theirs = Import.objects.filter(workspace=workspace, importer=importer, ended_at=None)
        for earlier in theirs.select_for_update():
            if earlier.status != ImportStatus.UPLOADING:
                sentence = "Another import of yours is under way. Wait for it, or stop it."
                raise RefusalError("busy", sentence, status=409)
            _end(earlier, ImportStatus.STOPPED)
        return Import.objects.create(workspace=workspace, importer=importer, size=size)


def receive(*, job: Import, number: int, data: bytes) -> Import:
    """Store the next part. One that has already come is ignored, and the last starts the work."""
    with _locked(job.pk) as job:
        if number < job.parts:
            return job
        if job.status != ImportStatus.UPLOADING:
            raise RefusalError("not_uploading", "This import takes no more parts.", status=409)
        if number > job.parts:
            raise RefusalError("gap", f"Send part {job.parts} next.", status=409)
        remaining = job.size - number * parts.PART_BYTES
        if len(data) != (due := min(remaining, parts.PART_BYTES)):
            raise RefusalError("invalid", f"Part {number} must be {due:,} bytes long.")
        parts.store(job, number, data)
        job.parts, job.active_at = number + 1, timezone.now()
        if due == remaining:
            job.status = ImportStatus.QUEUED
            transaction.on_commit(wake)
        job.save()
    return job


def end(job: Import, status: ImportStatus, error: str = "") -> Import:
    """What was imported stays. An import that has already ended is left as it is."""
    with _locked(job.pk) as job:
        if not job.ended_at:
            _end(job, status, error)
    return job


def unattended() -> QuerySet[Import]:
    lapsed = Q(status=ImportStatus.READING, active_at__lt=Now() - LEASE)
    return Import.objects.filter(Q(status=ImportStatus.QUEUED) | lapsed, ended_at=None)


def wake() -> None:
    jobs.wake("transfer.read_imports")


def sweep() -> None:
    """Pick up what a lost message, a closed tab or a crash left behind."""
    now = timezone.now()
    uploads = Import.objects.filter(status=ImportStatus.UPLOADING)
    for job in uploads.filter(active_at__lt=now - UPLOAD_PATIENCE):
        end(job, ImportStatus.FAILED, "The upload was not finished.")
    for job in Import.objects.filter(stored=True, ended_at__isnull=False):
        parts.discard(job)
    Import.objects.filter(ended_at__lt=now - REPORT_LIFETIME).delete()
    if unattended().exists():
        wake()


@contextmanager
def _locked(pk: UUID) -> Iterator[Import]:
    with transaction.atomic():
        yield Import.objects.select_for_update().get(pk=pk)


def _end(job: Import, status: ImportStatus, error: str = "") -> None:
    job.status, job.error, job.ended_at = status, error, timezone.now()
    job.save()
    transaction.on_commit(lambda: parts.discard(job), robust=True)
    if job.added:
        audit.record(
            AuditAction.IMPORTED,
            by=job.importer,
            workspace_id=job.workspace_id,
            target=job,
            source=job.source,
            conversations=job.added,
        )
        tabs = topic_for(job.workspace_id, job.importer_id)
        events.announce(events.notice(tabs, {"type": "rows"}))
