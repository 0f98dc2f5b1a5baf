"""Turns text and queries into tokens. PostgreSQL only compares them, so its locale is no matter."""

import re
import unicodedata
from collections.abc import Iterator

LONGEST = 32  # Characters of a token. The rest of a longer word is not compared.
STORED_PREFIXES = 3  # A shorter prefix would have the index merge too many words.

# Scripts that put no space between words, or none before an ending.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece"  # Thai and Lao
    "\u1000-\u103f\u1780-\u17d3"  # Burmese and Khmer
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"  # Kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\u1100-\u11ff\uac00-\ud7a3"  # Hangul
)
INDIC = "\u0900-\u0963\u0971-\u0dff"  # `\w` leaves out their vowel signs.
LETTER = rf"(?:[^\W_{UNSPACED}]|[{INDIC}])"
RUN = re.compile(rf"((?:[^\W_{UNSPACED}]++|[{INDIC}]++)++)|([{UNSPACED}]+)")
# Within a run: get|User, HTTP|Server, sha|256|sum.
JOINT = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^0-9])(?=[0-9])|(?<=[0-9])(?=[^0-9])"
)
START = re.compile(rf"(?<!{LETTER})|(?=[{UNSPACED}])|{JOINT.pattern}")
# A picture within a text. Its letters would match most short words, and index at 20 times its size.
EMBEDDED = re.compile(r"(?<=;base64,)[A-Za-z0-9+/]{100,}")

ACCENTS = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"  # Hebrew and Arabic vowels
    "\u00ad\u200c\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # Invisible inside a word
)
# Unicode does not take these apart.
RESPELLED = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h"}
RESPELLED |= {old.upper(): new.upper() for old, new in RESPELLED.items() if old != "ß"}
RESPELLED |= {"ẞ": "SS", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
ODD_LETTERS = re.compile(f"[{''.join(RESPELLED)}]")


def plain(text: str) -> str:
    """Take off accents and widths. Case stays, and folding it will not change the length."""
    if text.isascii():
        return text
    bare = ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", ODD_LETTERS.sub(lambda odd: RESPELLED[odd[0]], bare))


def text_tokens(text: str) -> Iterator[str]:
    """Yield what follows each place where a match may start."""
    for word, unspaced in RUN.findall(plain(EMBEDDED.sub("", text))):
        if unspaced:
            yield from (unspaced[at : at + 2] for at in range(len(unspaced)))
            continue
        folded = word.casefold()
        yield folded[:LONGEST]
        if folded != word or not word.isalpha():
            yield from (folded[j.start() : j.start() + LONGEST] for j in JOINT.finditer(word))


def query_tokens(typed: str) -> Iterator[str]:
    """Yield the prefixes that a text's tokens must have, for it to hold what was typed."""
    for word, unspaced in RUN.findall(plain(typed)):
        if unspaced:
            yield from (unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1)))
        else:
            yield word.casefold()[:LONGEST]
