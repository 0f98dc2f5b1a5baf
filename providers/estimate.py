"""Guesses how many tokens text takes, quickly and on the high side."""

import string

import orjson

from providers.exchange import Replied, Request, Said

FRAMING = 6  # Role marks and separators around one message, call or result.
TOOL_FRAMING = 20

_PROSE = (string.ascii_letters + " ").encode()
_NOT_ASCII = bytes(range(128, 256))
_PROSE_PER_TOKEN = 3.5
_WIDE_BYTES_PER_TOKEN = 2.4  # A Chinese character is 3 bytes and up to 1.25 tokens.


def estimate(text: str) -> int:
    """Return a count of tokens that common tokenizers seldom exceed."""
    data = text.encode("utf-8", "replace")
    rest = data.translate(None, _PROSE)
    # Digits and punctuation are often a token each, which is what makes code and logs dense.
    symbols = len(rest) if text.isascii() else len(rest.translate(None, _NOT_ASCII))
    prose, wide = len(data) - len(rest), len(rest) - symbols
    return int(prose / _PROSE_PER_TOKEN + wide / _WIDE_BYTES_PER_TOKEN + 0.99) + symbols


def estimate_request(request: Request) -> int:
    """Return the same for everything that `request` puts in front of the model."""
    texts = [request.instructions]
    for turn in request.history:
        texts += [turn.text] if isinstance(turn, Said) else _texts(turn)
    framing = FRAMING * len(texts) + TOOL_FRAMING * len(request.tools)
    for tool in request.tools:
        texts += [tool.name, tool.description, orjson.dumps(tool.parameters).decode()]
    return framing + estimate("".join(texts))


def _texts(reply: Replied) -> list[str]:
    texts = [block.get("name", "") + block["text"] for block in reply.blocks]
    return texts + [result.text for result in reply.results] if reply.results else texts
