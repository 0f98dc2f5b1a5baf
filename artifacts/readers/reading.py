"""What a reader makes of a file, or why it cannot."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

MAX_CHARACTERS = 200_000
MAX_ROWS, MAX_COLUMNS, MAX_CELL = 1000, 100, 500


class Sheet(TypedDict):
    """The first rows and columns of a table, which in full is `height` by `width`."""

    name: str
    rows: list[list[str]]
    height: int
    width: int


@dataclass
class Reading:
    kind: str  # image, pdf, document, table or text.
    media_type: str  # That of `converted` for a picture, and otherwise of the file.
    facts: str  # A few words for people and models, such as “12 pages”.
    parts: list[str] = field(default_factory=list)  # Its text; a workbook has a part a sheet.
    whole: bool = True  # Whether `parts` holds all of it.
    sheets: list[Sheet] = field(default_factory=list)
    converted: bytes = b""  # A picture as models take it, or text that was not UTF-8 as UTF-8.
    pages: int = 0
    pixels: int = 0


class UnreadableError(Exception):
    """`cause` ends a sentence that begins with the file's name."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(cause)
        self.code, self.cause = code, cause


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
