"""Prepares a file for the panel. Tables and Word documents are read here; browsers do the rest."""

from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from typing_extensions import TypedDict

from artifacts import readers
from artifacts.models import VersionFile
from artifacts.readers import Sheet
from core.errors import RefusalError

MAX_READ_BYTES = 20 << 20
TABLES, OFFICE = {".csv", ".tsv"}, {".xlsx", ".xlsm", ".xls", ".ods", ".docx"}


class Preview(TypedDict):
    """`url` serves the file for some hours. `html` is a document's text, and is not sanitised."""

    name: str
    size: int
    url: str
    sheets: list[Sheet]
    html: str
    problem: str


def preview_of(file: VersionFile, url: str) -> Preview:
    path = PurePosixPath(file.path)
    preview = Preview(name=path.name, size=file.size, url=url, sheets=[], html="", problem="")
    suffix = path.suffix.lower()
    if file.size > MAX_READ_BYTES and suffix in OFFICE:
        return preview | {"problem": f"“{path.name}” is over {MAX_READ_BYTES >> 20} MB."}
    if file.size > MAX_READ_BYTES or suffix not in TABLES | OFFICE:
        return preview
    try:
        with default_storage.open(file.key) as content:
            reading = readers.read(content.read(), path.name)
    except RefusalError as refusal:
        return preview | {"problem": refusal.message}
    return preview | {"sheets": reading.sheets, "html": "" if reading.sheets else reading.parts[0]}
