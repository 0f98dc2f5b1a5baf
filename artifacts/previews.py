"""Prepares a file for the panel. Text, tables and documents are read here; browsers do the rest."""

from collections.abc import Callable
from contextlib import closing
from pathlib import PurePosixPath

from asgiref.sync import async_to_sync
from django.core.files.storage import default_storage
from typing_extensions import TypedDict

from artifacts import readers
from artifacts.models import VersionFile
from artifacts.readers import Sheet
from artifacts.readers.encodings import guess
from core.errors import RefusalError
from sandboxes.client import Sandbox

MAX_READ_BYTES = 20 << 20
MAX_TEXT_BYTES = 512 << 10
TABLES, OFFICE = {".csv", ".tsv"}, {".xlsx", ".xlsm", ".xls", ".ods", ".docx"}


class Preview(TypedDict):
    """`url` serves the file; an artifact's lasts some hours. `html` is not sanitised."""

    name: str
    size: int
    url: str
    sheets: list[Sheet]
    html: str
    text: str
    cut: bool  # `text` is only the start.
    problem: str


def preview_of(file: VersionFile, url: str) -> Preview:
    def start(length: int) -> bytes:
        with default_storage.open(file.key, "rb") as stored:
            return bytes(stored.read(length))

    return _preview(PurePosixPath(file.path), file.size, url, start)


def preview_in(sandbox: Sandbox, path: str, url: str) -> Preview:
    async def start(length: int) -> bytes:
        with closing(await sandbox.download(path, stop=length)) as download:
            return b"".join([chunk async for chunk in download])

    size = async_to_sync(sandbox.info)(path)["size"]
    return _preview(PurePosixPath(path), size, url, async_to_sync(start))


def _preview(path: PurePosixPath, size: int, url: str, start: Callable[[int], bytes]) -> Preview:
    preview = Preview(
        name=path.name, size=size, url=url, sheets=[], html="", text="", cut=False, problem=""
    )
    suffix = path.suffix.lower()
    if size > MAX_READ_BYTES and suffix in OFFICE:
        return preview | {"problem": f"“{path.name}” is over {MAX_READ_BYTES >> 20} MB."}
    if size > MAX_READ_BYTES or suffix not in TABLES | OFFICE:
        data = start(MAX_TEXT_BYTES)
        encoding = guess(data)
        text = data.decode(encoding, errors="replace") if encoding else ""
        return preview | {"text": text, "cut": size > MAX_TEXT_BYTES}
    try:
        reading = readers.read(start(MAX_READ_BYTES), path.name)
    except RefusalError as refusal:
        return preview | {"problem": refusal.message}
    return preview | {"sheets": reading.sheets, "html": "" if reading.sheets else reading.parts[0]}
