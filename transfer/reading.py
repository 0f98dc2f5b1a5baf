"""A worker's part of an import.

Each conversation is committed together with the import's counts, which so say where to resume.
Every write checks `attempt`, so a worker that was stopped or replaced can add nothing.
"""

import io
import logging
import time
from contextlib import suppress
from itertools import islice
from threading import Lock, Thread
from typing import Any

from django.db import connection, transaction
from django.db.models.functions import Now

from artifacts.names import showable
from core.database import OUTAGES
from core.errors import RefusalError
from transfer import imports, parts, sources, storing
from transfer.models import Import, ImportStatus
from transfer.unpacking import Unread, items_in, title_of

logger = logging.getLogger(__name__)

MAX_CONVERSATIONS = 100_000
MAX_PROBLEMS = 100
MAX_CRASHES = 3
MAX_STRANGERS = 20  # So many items in no known format, before any that is, end the import.
UNKNOWN = "This is not an export of CubePlex, ChatGPT or Open WebUI."
FAULT = "CubePlex hit a fault of its own. A site admin can find it in the log."

_busy = Lock()  # Imports share their process with runs, so each process reads one at a time.


class DisownedError(Exception):
    """The import was stopped, or taken over by another worker."""


def begin() -> None:
    """Read on a thread that holds neither one of Celery's slots nor a shutdown."""

    def work() -> None:
        try:
            with suppress(*OUTAGES):  # The lease lapses, and the import is claimed afresh.
                read_waiting()
        finally:
            _busy.release()
            connection.close()

    if _busy.acquire(blocking=False):
        Thread(target=work, name="import", daemon=True).start()


def read_waiting() -> None:
    while job := _claim():
        with suppress(DisownedError):
            Reader(job).run()


def _claim() -> Import | None:
    with transaction.atomic():
        waiting = imports.unattended().select_for_update(skip_locked=True)
        if job := waiting.order_by("created_at").first():
            job.attempt, job.crashes = job.attempt + 1, job.crashes + 1
            job.status, job.active_at = ImportStatus.READING, Now()
            job.save()
    return job


class Reader:
    def __init__(self, job: Import) -> None:
        self.job = job
        self._progress, self._written = job.progress, time.monotonic()

    def run(self) -> None:
        error = ""
        try:
            self._read()
        except (DisownedError, *OUTAGES):
            raise
        except RefusalError as refusal:
            error = refusal.message
        except Exception:
            self._write()  # A stop deletes the file under us, and that is no fault.
            logger.exception("Import %s failed", self.job.pk)
            error = FAULT
        with transaction.atomic():
            self._write(**({} if self.job.source else {"failed": 0, "problems": []}))
            imports.end(self.job, ImportStatus.FAILED if error else ImportStatus.COMPLETED, error)

    def _read(self) -> None:
        job = self.job
        if job.crashes > MAX_CRASHES:
            sentence = f"A server died {MAX_CRASHES} times at the same place in this file."
            raise RefusalError("keeps_crashing", sentence)
        self._check_member()
        with io.BufferedReader(parts.Joined(job), 1 << 20) as file:
            for item in islice(items_in(file, job.size, self._on_progress), job.handled, None):
                if job.handled >= MAX_CONVERSATIONS:
                    sentence = f"Only a file's first {MAX_CONVERSATIONS:,} conversations are read."
                    raise RefusalError("too_large", sentence)
                if not job.source and job.handled >= MAX_STRANGERS:
                    break
                self._take(item)
        if not job.source:
            sentence = UNKNOWN if job.handled else "The file holds no conversations."
            raise RefusalError("unknown_format", sentence)

    def _take(self, item: Any) -> None:
        job = self.job
        known = item.head if isinstance(item, Unread) else item
        job.source = job.source or sources.source_of(known) or ""
        try:
            if isinstance(item, Unread):
                raise RefusalError("too_large", item.cause)
            self._add(item)
            return
        except RefusalError as refusal:
            cause = refusal.message
        except Exception as error:
            if isinstance(error, DisownedError) or _is_outage(error):
                raise
            logger.exception("Import %s failed at conversation %s", job.pk, job.handled + 1)
            cause = FAULT
        problem = {"title": showable(title_of(known)[:200]), "cause": showable(cause)}
        problems = [*job.problems, problem][:MAX_PROBLEMS]
        self._write(failed=job.failed + 1, problems=problems, crashes=0)

    def _add(self, item: Any) -> None:
        job, found = self.job, sources.read(item)
        digest = storing.digest_of(job, found)
        if storing.is_here(digest):
            self._write(skipped=job.skipped + 1, crashes=0)
            return
        rows = storing.rows_for(job, found)
        with transaction.atomic():
            self._write()  # Its lock keeps other workers off for as long as saving takes.
            storing.save(rows, digest)
            self._write(added=job.added + 1, left_out=job.left_out + found.left_out, crashes=0)

    def _on_progress(self, share: float) -> None:
        self._progress = max(self._progress, share)
        if time.monotonic() - self._written > 1:
            self._written = time.monotonic()
            self._write()
            self._check_member()

    def _check_member(self) -> None:
        places = self.job.importer.memberships.filter(workspace=self.job.workspace_id)
        if not places.filter(user__is_active=True).exists():
            raise RefusalError("not_a_member", "You left the workspace during the import.")

    def _write(self, **fields: Any) -> None:
        job = self.job
        ours = Import.objects.filter(pk=job.pk, attempt=job.attempt, ended_at=None)
        if not ours.update(active_at=Now(), progress=self._progress, source=job.source, **fields):
            raise DisownedError
        for name, value in fields.items():
            setattr(job, name, value)


def _is_outage(error: Exception) -> bool:
    """Django raises the same error for a value past one of PostgreSQL's limits, class 54."""
    state = getattr(error.__cause__, "sqlstate", None) or ""
    return isinstance(error, OUTAGES) and not state.startswith("54")
