"""Guesses how many tokens text takes, quickly and on the high side."""

import string
from math import ceil

import orjson

from providers.exchange import Replied, Request

FRAMING = 6  # Role marks and separators around one message, call or result.
TOOL_FRAMING = 20

_PROSE = (string.ascii_letters + " ").encode()
_PROSE_PER_TOKEN = 3.5
# In UTF-8 a character's first byte tells its length. The others weigh nothing.
_UNCOUNTED = _PROSE + bytes(range(0x80, 0xC0))
_TOKENS_BY_FIRST_BYTE = (
    (bytes(range(0x80)), 1),  # Digits and punctuation, which make code and logs dense.
    (bytes(range(0xC0, 0xE0)), 1.2),  # Accents, Greek, Cyrillic, Arabic.
    (bytes(range(0xE0, 0xF0)), 2),  # Chinese, Japanese, Korean, Indic scripts.
    (bytes(range(0xF0, 0x100)), 3),  # Emoji.
)
# Hashes and base64 are letters but not words. A small letter directly before a capital or a
# digit gives them away.
_SHAPES = bytes(
    ord("a" if byte.islower() else "A" if byte.isalnum() else " ")
    for byte in (bytes([number]) for number in range(256))
)
_TOKENS_PER_BREAK = 2


def estimate(text: str) -> int:
    """Return a count of tokens that common tokenizers seldom exceed."""
    data = text.encode("utf-8", "replace")
    rest = data.translate(None, _UNCOUNTED)
    tokens = (len(text) - len(rest)) / _PROSE_PER_TOKEN
    tokens += data.translate(_SHAPES).count(b"aA") * _TOKENS_PER_BREAK
    for first_bytes, weight in _TOKENS_BY_FIRST_BYTE:
        tokens += (len(rest) - len(rest.translate(None, first_bytes))) * weight
    return ceil(tokens)


def estimate_request(request: Request) -> int:
    """Return the same for everything that `request` puts in front of the model."""
    texts, looked_at = [request.instructions], 0
    for turn in request.history:
        if isinstance(turn, Replied):
            texts += _texts(turn)
            continue
        texts.append(turn.text)
        for file in turn.files:
            texts.append(file.heading if file.media else file.heading + file.text)
            looked_at += file.media["tokens"] if file.media else 0
    framing = FRAMING * len(texts) + TOOL_FRAMING * len(request.tools)
    for tool in request.tools:
        texts += [tool.name, tool.description, orjson.dumps(tool.parameters).decode()]
    return framing + looked_at + estimate("".join(texts))


def _texts(reply: Replied) -> list[str]:
    texts = [block.get("name", "") + block["text"] for block in reply.blocks]
    return texts + [result.text for result in reply.results] if reply.results else texts
