"""The child process: caps itself, picks a reader for standard input, and answers in JSON."""

import base64
import resource
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

import orjson

from artifacts.readers import CPU_SECONDS, MEMORY_BYTES
from artifacts.readers.reading import MAX_CHARACTERS, Reading, UnreadableError
from core.text import storable_json


class Reader(NamedTuple):
    module: str  # Imported only when chosen, since each library takes a while.
    noun: str
    suffixes: tuple[str, ...]


PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
READERS = [
    Reader("pictures", "picture", PICTURES),
    Reader("pdf", "PDF", (".pdf",)),
    Reader("docx", "Word document", (".docx",)),
    Reader("workbooks", "workbook", (".xlsx", ".xlsm", ".xls", ".ods")),
    Reader("tables", "table", (".csv", ".tsv")),
    Reader("fetched", "web page", (".fetched",)),
]
TEXT = Reader("text", "text file", ())
# What a file is, when its name does not say.
SIGNATURES = {b"%PDF-": ".pdf", b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"GIF89a": ".gif"}


def read(data: bytes, suffix: str) -> Reading:
    if not data:
        raise UnreadableError("empty_file", "is empty.")
    suffix = suffix or next((s for start, s in SIGNATURES.items() if data.startswith(start)), "")
    reader = next((each for each in READERS if suffix in each.suffixes), TEXT)
    try:
        reading: Reading = import_module(f"artifacts.readers.{reader.module}").read(data, suffix)
    except (UnreadableError, MemoryError):
        raise
    except Exception as error:  # Parsers raise all manner of things at a broken file.
        cause = f"is damaged, or is not a {reader.noun} as its name says. Save it again."
        raise UnreadableError("broken_file", cause) from error
    share = MAX_CHARACTERS // max(len(reading.parts), 1)
    if sum(map(len, reading.parts)) > MAX_CHARACTERS:
        reading.parts, reading.whole = [part[:share] for part in reading.parts], False
    return reading


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    with suppress(ValueError):  # macOS has no such cap.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    answer: dict[str, Any]
    try:
        reading = read(sys.stdin.buffer.read(), sys.argv[1])
    except UnreadableError as error:
        answer = {"code": error.code, "cause": error.cause}
    else:
        answer = storable_json(vars(reading))
        answer["converted"] = base64.b64encode(reading.converted).decode()
    sys.stdout.buffer.write(orjson.dumps(answer))


if __name__ == "__main__":
    main()
