"""Guesses the encoding of text that is not UTF-8."""

import codecs
import re
from contextlib import suppress

import chardet

# Left to choose among every code page, the library takes short text for rarer ones.
ENCODINGS = {
    "utf-8": "",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
    "cp949": "EUC-KR",
    "big5": "Big5",
}
DECLARED = re.compile(rb"""<\?xml [^>]*encoding=["']((?:iso-8859|windows)-\d+)""", re.IGNORECASE)
# Western accents stand alone among plain letters, which is too little for the library to go on.
# Other scripts leave one of these marks: bytes side by side, Shift-JIS's pairs, or UTF-16's zeros.
NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{3}|(?<![A-Za-z])[\x80-\xff]{2}(?![A-Za-z])|(?:[\x81-\x9f][\x40-\xfc]){2}|\0"
)


def guess(data: bytes) -> str | None:
    if declared := DECLARED.match(data):
        with suppress(LookupError):
            return codecs.lookup(declared[1].decode()).name
    if not (mark := NOT_WESTERN.search(data)):
        return "cp1252"
    telling = data[data.rfind(b"\n", 0, mark.start()) + 1 :]  # The library reads only a beginning.
    found = chardet.detect(telling, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    return found and codecs.lookup(found).name
