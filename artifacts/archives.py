"""Makes a zip of stored files as it is being downloaded."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterator, Iterator
from typing import Any

from django.core.files.storage import default_storage

from artifacts.models import VersionFile


class Outlet(io.RawIOBase):
    """Holds what has been written until it is taken."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def take(self) -> bytes:
        held, self._held = bytes(self._held), bytearray()
        return held


async def zipped(files: list[VersionFile]) -> AsyncIterator[bytes]:
    pieces = _pieces(files)
    while (piece := await asyncio.to_thread(next, pieces, None)) is not None:
        yield piece


def _pieces(files: list[VersionFile]) -> Iterator[bytes]:
    outlet = Outlet()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            name = file.path.replace("\\", "_")  # Windows would take it for a separator.
            with default_storage.open(file.key) as source, archive.open(name, "w") as member:
                for chunk in source.chunks():
                    member.write(chunk)
                    yield outlet.take()
    yield outlet.take()
