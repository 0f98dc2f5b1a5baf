"""Takes the files out of a zip or a tar, in memory and within limits."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from core.errors import RefusalError

MAX_UPLOAD_BYTES, MAX_UNPACKED_BYTES = 20 << 20, 30 << 20
MAX_ENTRIES, MAX_PATH_BYTES, MAX_DEPTH = 5000, 250, 20
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", ".git", "__pycache__"}
ENCRYPTED, UTF8_NAME = 0x1, 0x800

TOO_LARGE = RefusalError(
    "too_large", f"The file is over {MAX_UPLOAD_BYTES >> 20} MB. Leave some out.", status=413
)
UNPACKS_TOO_LARGE = RefusalError(
    "too_large", f"The archive unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Leave some out."
)
TOO_MANY = RefusalError("too_large", f"The archive has over {MAX_ENTRIES:,} files and folders.")
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError)


class Member(NamedTuple):
    content: bytes | None  # None for a link, a device or a pipe.
    executable: bool


class Header(NamedTuple):
    name: str
    size: int
    mode: int
    read: Callable[[], bytes] | None


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK", b"\x1f\x8b")) or data[257:262] == b"ustar"


def unpack(data: bytes) -> dict[PurePosixPath, Member]:
    try:
        listed = _in_zip(data) if data.startswith(b"PK") else _in_tar(data)
        headers = {path: each for each in listed if (path := _path(each.name))}
        if sum(each.size for each in headers.values()) > MAX_UNPACKED_BYTES:
            raise UNPACKS_TOO_LARGE.again()
        return {
            path: Member(each.read() if each.read else None, bool(each.mode & stat.S_IXUSR))
            for path, each in headers.items()
        }
    except (*DAMAGE, NotImplementedError, RecursionError) as error:
        raise RefusalError("damaged", "The archive is damaged or cut short.") from error


def _in_zip(data: bytes) -> Iterator[Header]:
    # Python would first read the whole index. Zips within the zip count too, hence the slack.
    if data.count(b"PK\x01\x02") > MAX_ENTRIES * 4:
        raise TOO_MANY.again()
    archive = zipfile.ZipFile(io.BytesIO(data))
    if len(archive.infolist()) > MAX_ENTRIES:
        raise TOO_MANY.again()

    def read(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)  # With no size, a lie would be unpacked whole.

    for info in archive.infolist():
        # Python unpacks the other methods with no bound on memory.
        plain = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if info.flag_bits & ENCRYPTED or not plain:
            sentence = "The zip has a password or an unusual compression. Make a plain zip."
            raise RefusalError("unknown_format", sentence)
        name, mode = info.filename, info.external_attr >> 16
        if not info.flag_bits & UTF8_NAME:  # macOS writes UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not name.endswith(("/", "\\")):
            is_file = stat.S_IFMT(mode) in (0, stat.S_IFREG)
            yield Header(name, info.file_size, mode, partial(read, info) if is_file else None)


def _in_tar(data: bytes) -> Iterator[Header]:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
        if len(data) > MAX_UNPACKED_BYTES:
            raise UNPACKS_TOO_LARGE.again()
    archive = tarfile.TarFile(fileobj=io.BytesIO(data))
    for count, info in enumerate(archive):
        if count >= MAX_ENTRIES:
            raise TOO_MANY.again()
        if not info.isdir():
            file = archive.extractfile(info) if info.isreg() and info.size >= 0 else None
            yield Header(info.name, abs(info.size), info.mode, file.read if file else None)


def _path(name: str) -> PurePosixPath | None:
    """Return None for what an operating system or a tool left there."""
    path = PurePosixPath(name.replace("\\", "/"))  # As some Windows programs write it.
    if path.is_absolute() or ".." in path.parts or name[1:3] in (":/", ":\\"):
        raise RefusalError("unsafe_path", f"{name[:100]!r} leads outside the archive's folder.")
    if not path.parts or CLUTTER.intersection(path.parts) or path.name.startswith("._"):
        return None
    if len(path.parts) > MAX_DEPTH:
        raise RefusalError("unsafe_path", f"{name[:100]!r} is over {MAX_DEPTH} folders deep.")
    if any(each < " " for each in name) or len(name.encode(errors="replace")) > MAX_PATH_BYTES:
        sentence = f"{name[:100]!r} is over {MAX_PATH_BYTES} bytes, or has a control character."
        raise RefusalError("unsafe_path", sentence)
    return PurePosixPath(str(path).encode(errors="replace").decode())
