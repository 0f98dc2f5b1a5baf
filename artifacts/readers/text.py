"""Any text: source code, logs, Markdown, HTML, XML and SVG, JSON, YAML."""

from artifacts.readers.encodings import LABELS, guess
from artifacts.readers.reading import Reading, UnreadableError, counted

NOT_TEXT = (
    "is not text, or is in an unknown encoding. Attach a picture, a PDF, a docx, xls or xlsx "
    "file, or text saved as UTF-8."
)


def read(data: bytes, suffix: str) -> Reading:
    if not (codec := guess(data)):
        raise UnreadableError("unsupported_file", NOT_TEXT)
    text, encoding = data.decode(codec, errors="replace"), LABELS[codec]
    if not text.strip():
        raise UnreadableError("empty_file", "is empty.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    facts = counted(lines.rstrip("\n").count("\n") + 1, "line")
    if encoding:
        facts += f", read as {encoding}"
    return Reading(
        "text", "text/plain", facts, [lines], converted=text.encode() if encoding else b""
    )
