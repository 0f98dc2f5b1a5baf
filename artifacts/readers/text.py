"""Any text: source code, logs, Markdown, HTML, XML and SVG, JSON, YAML."""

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
    "cp949": "EUC-KR",
    "big5": "Big5",
}
NOT_TEXT = (
    "is not text, or is in an unknown encoding. Attach a picture, a PDF, a docx, xls or xlsx "
    "file, or text saved as UTF-8."
)


def read(data: bytes, suffix: str) -> Reading:
    match = from_bytes(data, cp_isolation=list(ENCODINGS), preemptive_behaviour=False).best()
    if match is None or (text := str(match)).count("\0") > len(text) / 50:
        raise UnreadableError("unsupported_file", NOT_TEXT)
    if not text.strip():
        raise UnreadableError("empty_file", "is empty.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    facts = counted(lines.rstrip("\n").count("\n") + 1, "line")
    if encoding := ENCODINGS[match.encoding]:
        facts += f", read as {encoding}"
    return Reading(
        "text", "text/plain", facts, [lines], converted=text.encode() if encoding else b""
    )
