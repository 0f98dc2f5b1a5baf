"""Opens a text file for a person, and saves it with the encoding and line ends that it had."""

import codecs
import re
from collections import Counter, defaultdict, deque
from contextlib import closing, suppress

from typing_extensions import TypedDict

from artifacts.readers.encodings import guess
from core.errors import RefusalError
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import FileInfo

MAX_BYTES = 1024 * 1024
MARK = "\ufeff"
# Python would save these in its own byte order.
MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
LINE_END = re.compile(r"(\r\n|\r|\n)")


class FileText(TypedDict):
    """Lines end in `\\n`, whatever the file's do. A save names the `version` that it replaces."""

    text: str
    version: str


async def open_text(sandbox: Sandbox, path: str) -> FileText:
    data, version = await _load(sandbox, path)
    text = data.decode(_encoding_of(data)).removeprefix(MARK)
    return FileText(text=LINE_END.sub("\n", text), version=version)


async def save_text(sandbox: Sandbox, path: str, *, text: str, version: str) -> FileInfo:
    data, _ = await _load(sandbox, path)
    encoding = _encoding_of(data)
    old = data.decode(encoding)
    new = MARK * old.startswith(MARK) + _with_line_ends(text, of=old.removeprefix(MARK))
    try:
        data = new.encode(encoding)
    except UnicodeEncodeError as error:
        message = f"The file's encoding, {encoding}, has no “{new[error.start]}”. Take it out."
        raise RefusalError("unencodable", message) from None
    _require_small(len(data))
    return await sandbox.upload(path, [data], version=version)


async def _load(sandbox: Sandbox, path: str) -> tuple[bytes, str]:
    with closing(await sandbox.download(path, stop=MAX_BYTES)) as download:
        _require_small(download.size)
        return b"".join([chunk async for chunk in download]), download.info["version"]


def _require_small(size: int) -> None:
    if size > MAX_BYTES:
        message = f"Only files of up to {MAX_BYTES >> 20} MB can be edited here."
        raise RefusalError("too_large", message, status=413)


def _encoding_of(data: bytes) -> str:
    """Refuse what would not be saved as the very same bytes."""
    if encoding := MARKS.get(data[:2]) or guess(data):
        with suppress(UnicodeError):
            text = data.decode(encoding)
            if "\0" not in text and text.encode(encoding) == data:
                return "utf-8" if encoding == "ascii" else encoding
    raise RefusalError("not_text", "This file is not text, so it cannot be edited here.")


def _with_line_ends(text: str, *, of: str) -> str:
    """End each line as the same line ended before, and a new one as most did."""
    pieces = LINE_END.split(of)
    ends: dict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        ends[line].append(end)
    [(usual, _)] = Counter(pieces[1::2] or ["\n"]).most_common(1)
    *lines, last = LINE_END.split(text)[::2]
    return "".join(line + (ends[line].popleft() if ends[line] else usual) for line in lines) + last
