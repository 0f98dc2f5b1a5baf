"""Prepares a file for the panel. Tables and Word documents are read here; browsers do the rest."""

from collections.abc import Callable
from contextlib import closing
from pathlib import PurePosixPath

from asgiref.sync import async_to_sync
from django.core.files.storage import default_storage
from typing_extensions import TypedDict

from artifacts import readers
from artifacts.models import VersionFile
from artifacts.readers import Sheet
from core.errors import RefusalError
from sandboxes.client import Sandbox

MAX_READ_BYTES = 20 << 20
TABLES, OFFICE = {".csv", ".tsv"}, {".xlsx", ".xlsm", ".xls", ".ods", ".docx"}


class Preview(TypedDict):
    """`url` serves the file; an artifact's lasts some hours. `html` is not sanitised."""

    name: str
    size: int
    url: str
    sheets: list[Sheet]
    html: str
    problem: str


def preview_of(file: VersionFile, url: str) -> Preview:
    def content() -> bytes:
        with default_storage.open(file.key, "rb") as stored:
            return bytes(stored.read())

    return _preview(PurePosixPath(file.path), file.size, url, content)


def preview_in(sandbox: Sandbox, path: str, url: str) -> Preview:
    async def content() -> bytes:
        with closing(await sandbox.download(path, stop=MAX_READ_BYTES)) as download:
            return b"".join([chunk async for chunk in download])

    size = async_to_sync(sandbox.info)(path)["size"]
    return _preview(PurePosixPath(path), size, url, async_to_sync(content))


def _preview(path: PurePosixPath, size: int, url: str, content: Callable[[], bytes]) -> Preview:
    preview = Preview(name=path.name, size=size, url=url, sheets=[], html="", problem="")
    suffix = path.suffix.lower()
    if size > MAX_READ_BYTES and suffix in OFFICE:
        return preview | {"problem": f"“{path.name}” is over {MAX_READ_BYTES >> 20} MB."}
    if size > MAX_READ_BYTES or suffix not in TABLES | OFFICE:
        return preview
    data = content()
    try:
        reading = readers.read(data, path.name)
    except RefusalError as refusal:
        return preview | {"problem": refusal.message}
    return preview | {"sheets": reading.sheets, "html": "" if reading.sheets else reading.parts[0]}
