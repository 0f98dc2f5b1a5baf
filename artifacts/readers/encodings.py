"""Guesses the encoding of text."""

# Left to choose among every code page, the library takes short Western text for rarer ones.
LABELS = {
    "ascii": "",
    "utf-8": "",
    "utf-8-sig": "",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
    "cp949": "EUC-KR",
}


def guess(data: bytes) -> str | None:
    """Return a key of LABELS, or None for what is not text."""
    import chardet  # Most processes never read a file.

    return chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=LABELS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
