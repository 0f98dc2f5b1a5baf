"""Keeps an upload in storage as numbered parts, and reads them back as one file."""

import io
from contextlib import suppress
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from core.errors import RefusalError
from transfer.models import Import

PART_BYTES = 2 << 20
MAX_READ_BYTES = 32 << 20


def store(job: Import, number: int, data: bytes) -> None:
    default_storage.delete(_key(job, number))  # A crash may have left a piece of it.
    default_storage.save(_key(job, number), ContentFile(data))


def discard(job: Import) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(_folder(job))[1]:
            default_storage.delete(f"{_folder(job)}/{name}")
        default_storage.delete(_folder(job))
    Import.objects.filter(pk=job.pk).update(stored=False)


class Joined(io.RawIOBase):
    def __init__(self, job: Import) -> None:
        self._job, self._at = job, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(offset + (0, self._at, self._job.size)[whence], 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        if len(buffer) > MAX_READ_BYTES:  # Only a zip's index is read in one piece.
            raise RefusalError("too_large", "The zip holds too many files. Unpack it first.")
        if self._at >= self._job.size:
            return 0
        number, offset = divmod(self._at, PART_BYTES)
        with default_storage.open(_key(self._job, number)) as part:
            part.seek(offset)
            data = part.read(len(buffer))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


def _folder(job: Import) -> str:
    return f"imports/{job.pk}"


def _key(job: Import, number: int) -> str:
    return f"{_folder(job)}/{number}"
