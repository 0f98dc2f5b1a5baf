"""Any text: source code, logs, Markdown, HTML, XML and SVG, JSON, YAML."""

from contextlib import suppress

from artifacts.readers.reading import Reading, UnreadableError, counted

NOT_TEXT = (
    "is not text, or is in an unknown encoding. Attach a picture, a PDF, a docx, xls or xlsx "
    "file, or text saved as UTF-8."
)


def read(data: bytes, suffix: str) -> Reading:
    text, encoding = _decoded(data)
    if text.count("\0") > max(len(text) / 50, 2):
        raise UnreadableError("unsupported_file", NOT_TEXT)
    if not text.strip():
        raise UnreadableError("empty_file", "is empty.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    facts = counted(lines.rstrip("\n").count("\n") + 1, "line")
    if encoding:
        facts += f", read as {encoding}"
    return Reading(
        "text", "text/plain", facts, [lines], converted=text.encode() if encoding else b""
    )


def _decoded(data: bytes) -> tuple[str, str]:
    if data.count(0) < len(data) / 20:  # With more, it may be UTF-16 that lacks its mark.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig"), ""

    from artifacts.readers.encodings import ENCODINGS, guess  # Slow, and seldom needed.

    if encoding := guess(data):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding), ENCODINGS.get(encoding, encoding.upper())
    raise UnreadableError("unsupported_file", NOT_TEXT)
