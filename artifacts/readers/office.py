"""Checks on the containers that Word and Excel files come in."""

import io
from zipfile import ZipFile

from artifacts.readers.reading import UnreadableError

COMPOUND = b"\xd0\xcf\x11\xe0"  # Holds the old formats, and new ones once they are encrypted.
MAX_UNPACKED_BYTES = 300 << 20
ENCRYPTED = UnreadableError("encrypted_file", "has a password. Save a copy without one.")


def check(data: bytes) -> None:
    if data.startswith(COMPOUND) and "EncryptedPackage".encode("utf-16-le") in data:
        raise ENCRYPTED
    if data.startswith(b"PK"):
        size = sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist())
        if size > MAX_UNPACKED_BYTES:
            cause = f"unpacks to {size >> 20:,} MB, and the limit is {MAX_UNPACKED_BYTES >> 20} MB."
            raise UnreadableError("too_complex", cause)
