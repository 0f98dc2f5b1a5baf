"""Reads a part of a text file, in constant memory however large the file or its lines."""

import codecs
import io
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from sandboxes.supervisor.protocol import Page, RefusedError

CHUNK_BYTES = 1024 * 1024
MAX_LINE_BYTES = 4000
MAX_LOADED_BYTES = 16 * 1024 * 1024
MAX_COUNTED_BYTES = 300 * 1024 * 1024
MAX_LISTED = 200
CUT = " […]"
UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def require_regular(path: str) -> int:
    """Return the size of a file, refusing anything else: opening a FIFO would wait for ever."""
    status = Path(path).stat()
    if stat.S_ISDIR(status.st_mode):
        names = sorted(child.name + "/" * child.is_dir() for child in Path(path).iterdir())
        listing = "\n".join(names[:MAX_LISTED] + ["…"] * (len(names) > MAX_LISTED))
        contents = f"It holds:\n{listing}" if names else "It is empty."
        raise RefusedError(f"{path} is a folder, not a file. {contents}")
    if not stat.S_ISREG(status.st_mode):
        raise RefusedError(f"{path} is a pipe, socket or device, not a file.")
    return status.st_size


def sniff(path: str) -> str:
    """Return the encoding of a text file, refusing a binary one."""
    size = require_regular(path)
    with Path(path).open("rb") as file:
        start = file.read(8192)
    if start[:2] in UTF_16 and size % 2 == 0:
        return UTF_16[start[:2]]
    if b"\0" in start or start.startswith(b"%PDF-"):
        raise RefusedError(f"{path} is a binary file of {size:,} bytes. Use a program in bash.")
    return "utf-8"


def load(path: str) -> tuple[str, str]:
    """Return all the text of a file and its encoding. `dump` gives back exactly its bytes."""
    encoding = sniff(path)
    if Path(path).stat().st_size > MAX_LOADED_BYTES:
        raise RefusedError(f"{path} is over {MAX_LOADED_BYTES >> 20} MB. Use a program in bash.")
    return Path(path).read_bytes().decode(encoding, _errors(encoding)), encoding


def dump(text: str, encoding: str) -> bytes:
    return text.encode(encoding, _errors(encoding))


def read(path: str, offset: int, limit: int, room: int) -> Page:
    page = Page(lines=[], total=None, cut=False, undecodable=False)
    with _open_as_utf8(path) as file:
        if Path(path).stat().st_size <= MAX_COUNTED_BYTES:
            page["total"] = _count_lines(file)
        _seek_line(file, offset)
        # An undecodable byte takes four characters, and the first line must always fit.
        width = max(min(MAX_LINE_BYTES, room // 5), 1)
        for number, (raw, cut) in zip(
            range(offset, offset + limit), _lines(file, width), strict=False
        ):
            # The incremental decoder holds back a character that the cut has split.
            text = codecs.getincrementaldecoder("utf-8-sig")("backslashreplace").decode(
                raw, not cut
            )
            line = f"{number}\t{text}{CUT * cut}"
            room -= len(line) + 1
            if room < 0 and page["lines"]:
                break
            page["lines"].append(line)
            page["cut"] |= cut
            page["undecodable"] |= text.count("\\x") > raw.count(b"\\x")
    return page


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


def _open_as_utf8(path: str) -> BinaryIO:
    if sniff(path) == "utf-8":
        return Path(path).open("rb")
    return io.BytesIO(load(path)[0].encode(errors="replace"))


def _count_lines(file: BinaryIO) -> int:
    count, last = 0, b"\n"
    while chunk := file.read(CHUNK_BYTES):
        count, last = count + chunk.count(b"\n"), chunk[-1:]
    return count + (last != b"\n")


def _seek_line(file: BinaryIO, number: int) -> None:
    file.seek(0)
    skip = number - 1
    while skip and (chunk := file.read(CHUNK_BYTES)):
        if (newlines := chunk.count(b"\n")) >= skip:
            file.seek(-len(chunk.split(b"\n", skip)[-1]), io.SEEK_CUR)
            return
        skip -= newlines


def _lines(file: BinaryIO, width: int) -> Iterator[tuple[bytes, bool]]:
    """Yield each line without its ending, and whether it was cut to `width` bytes."""
    while piece := file.readline(width + 2):
        line = piece.removesuffix(b"\n").removesuffix(b"\r")
        while piece and not piece.endswith(b"\n"):
            piece = file.readline(CHUNK_BYTES)
        yield line[:width], len(line) > width
