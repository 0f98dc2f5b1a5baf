"""Packs a conversation's texts into blocks, each of which becomes one `tsvector`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from conversations.search.tokens import STORED_PREFIXES, text_tokens

MAX_TEXTS = 20
MAX_TOKENS = 2000  # About 12,000 characters of prose, and at worst a third of a tsvector's 1 MB.
OVERLAP = 200  # Tokens that the parts of a long text share, so that no cut divides a path.
TITLE = 0  # Stands for the title where an entry's number is expected.
ANCHOR = "'^'"  # At position 1. The tokens of a block's Nth text are all at N after it.


@dataclass
class Block:
    entries: list[int] = field(default_factory=list)
    texts: list[list[str]] = field(default_factory=list)

    def has_room(self, tokens: list[str]) -> bool:
        size = sum(map(len, self.texts)) + len(tokens)
        return len(self.texts) < MAX_TEXTS and size <= MAX_TOKENS

    def tsvector(self) -> str:
        positions = defaultdict[str, list[str]](list)
        for position, tokens in enumerate(self.texts, start=2):
            shorter = lexemes = set(tokens)
            for length in range(STORED_PREFIXES, 0, -1):
                shorter = {token[:length] for token in shorter}
                lexemes |= shorter
            label = str(position)
            for lexeme in lexemes:
                positions[lexeme].append(label)
        listed = [f"'{lexeme}':{','.join(labels)}" for lexeme, labels in positions.items()]
        return " ".join([f"{ANCHOR}:1", *listed])


def pack(texts: Iterable[tuple[int, str]]) -> Iterator[Block]:
    """Take texts by entry number. One that needs several blocks shares none of them."""
    block = Block()
    for number, text in texts:
        tokens = list(text_tokens(text))
        if block.entries and not block.has_room(tokens):
            yield block
            block = Block()
        if block.has_room(tokens):
            block.entries.append(number)
            block.texts.append(tokens)
        else:
            for start in range(0, len(tokens) - OVERLAP, MAX_TOKENS - OVERLAP):
                yield Block([number], [tokens[start : start + MAX_TOKENS]])
    if block.entries:
        yield block
