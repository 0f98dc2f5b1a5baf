"""Takes conversations out of a JSON file or a zip one at a time, however large the file is."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

import ijson

from core.errors import RefusalError

MAX_JSON_BYTES = 8 << 30
MAX_CONVERSATION_BYTES = 100 << 20
MAX_DEPTH = 100
VALUE_BYTES = 32  # What a key or a value is reckoned to cost besides its text.
CHUNK_BYTES = 64 << 10

CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json")
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
# ijson's C parser crashes the process at a number that Python refuses to convert.
DIGITS = re.compile(r"[0-9]{15}[0-9]*")
MAX_DIGITS = 200

Event = tuple[str, Any]


@dataclass(frozen=True)
class Unread:
    """Stands in for a conversation that was passed over."""

    head: Any  # As much of it as was built.
    cause: str


def items_in(file: IO[bytes], size: int, on_progress: Callable[[float], None]) -> Iterator[Any]:
    """Yield each member of a top-level list, or else each top-level value."""
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        on_progress(done / size)

    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if not is_zip:
        yield from _items(file, advance)
        return
    try:
        with zipfile.ZipFile(file) as archive:
            members = _members(archive)
            size = sum(member.file_size for member in members) or 1
            for member in members:
                with archive.open(member) as unpacked:
                    yield from _items(unpacked, advance)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise RefusalError("damaged", "The zip is damaged. Download it again.") from error


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    named = [(PurePosixPath(each.filename).name, each) for each in archive.infolist()]
    members = [each for name, each in named if CONVERSATIONS.fullmatch(name)] or [
        each for name, each in named if name.endswith(".json") and not name.startswith(".")
    ]
    if not members:
        sentence = "The zip holds no JSON file. If it holds another zip, import that one."
        raise RefusalError("unknown_format", sentence)
    if sum(each.file_size for each in members) > MAX_JSON_BYTES:
        raise RefusalError("too_large", f"The zip unpacks to over {MAX_JSON_BYTES >> 30} GB.")
    # Python unpacks the other methods with no bound on memory.
    plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(each.flag_bits & 1 or each.compress_type not in plain for each in members):
        sentence = "The zip has a password or an unusual compression. Unpack it first."
        raise RefusalError("unknown_format", sentence)
    return sorted(members, key=lambda each: each.filename)


def _items(file: IO[bytes], advance: Callable[[int], None]) -> Iterator[Any]:
    events = ijson.basic_parse(Mended(file, advance), multiple_values=True)
    listed = False
    try:
        for event in events:
            if event[0] == ("end_array" if listed else "start_array"):
                listed = not listed
            else:
                yield _value(event, events)
    except (ijson.JSONError, ArithmeticError) as error:
        sentence = "The file is not JSON, or is damaged or cut short. Export it again."
        raise RefusalError("damaged", sentence) from error


def _value(first: Event, events: Iterator[Event]) -> Any:
    """Build the value that begins with `first`, unless it proves too large to hold."""
    if first[0] not in ("start_map", "start_array"):
        return first[1]
    builder, depth, room, cause = ijson.ObjectBuilder(), 1, MAX_CONVERSATION_BYTES, ""
    builder.event(*first)
    for kind, value in events:
        if kind == "string":
            if value.startswith("data:") and getattr(builder, "key", "") == "url":
                value = ""  # A whole picture, which is not imported.
            room -= len(value)
        elif kind == "map_key":
            room -= len(value)
        elif kind in ("start_map", "start_array"):
            depth += 1
            if depth > MAX_DEPTH:
                cause = f"It is nested over {MAX_DEPTH} levels deep."
        elif kind in ("end_map", "end_array") and not (depth := depth - 1):
            break
        if (room := room - VALUE_BYTES) < 0:
            cause = f"It is over {MAX_CONVERSATION_BYTES >> 20} MB."
        if not cause:
            builder.event(kind, value)
    built = builder.value
    builder.containers.clear()  # They refer back to it, which would keep all until a collection.
    return Unread(built, cause) if cause else built


def title_of(item: Any) -> str:
    match item:
        case {"title": str(title)} | {"chat": {"title": str(title)}}:
            return title
    return ""


class Mended:
    """Replaces bad UTF-8 and half emoji, at either of which the parser would give up the file."""

    def __init__(self, file: IO[bytes], advance: Callable[[int], None]) -> None:
        self._file, self._advance, self._rest = file, advance, ""
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")

    def read(self, size: int) -> bytes:
        """Return text up to a quotation mark, so that no escape is cut in two."""
        if not size:
            return b""
        held = io.StringIO()
        held.write(self._rest)
        self._rest = ""
        while data := self._file.read(CHUNK_BYTES):
            self._advance(len(data))
            before, mark, after = self._decoder.decode(data).rpartition('"')
            if mark:
                held.write(before + mark)
                self._rest = after
                break
            held.write(after)
            if held.tell() > MAX_CONVERSATION_BYTES:
                sentence = f"The file has a single text of over {MAX_CONVERSATION_BYTES >> 20} MB."
                raise RefusalError("too_large", sentence)
        text = held.getvalue()
        if SURROGATE.search(text):
            text = ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text)
        return DIGITS.sub(_defused, text).encode()


def _defused(digits: re.Match[str]) -> str:
    """Escape a digit of a vast number or exponent. In a string, that changes nothing."""
    run, before = digits[0], digits.string[max(digits.start() - 2, 0) : digits.start()]
    is_vast = len(run) > MAX_DIGITS or before.rstrip("+-").endswith(("e", "E"))
    return f"{run[:4]}\\u003{run[4]}{run[5:]}" if is_vast else run  # Past any \u before it.
