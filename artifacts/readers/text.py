"""Any text: source code, logs, Markdown, HTML, XML and SVG, JSON, YAML."""

from contextlib import suppress

from charset_normalizer import from_bytes

from artifacts.readers.reading import Reading, UnreadableError, counted

# Left to choose among every code page, the library takes short Western text for rarer ones.
ENCODINGS = {
    "ascii": "",
    "utf_8": "",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
}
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
        with suppress(UnicodeDecodeError):  # The library can take short UTF-8 for a code page.
            return data.decode("utf-8-sig"), ""
    match = from_bytes(data, cp_isolation=list(ENCODINGS), preemptive_behaviour=False).best()
    if match is None:
        raise UnreadableError("unsupported_file", NOT_TEXT)
    return str(match), ENCODINGS[match.encoding]
