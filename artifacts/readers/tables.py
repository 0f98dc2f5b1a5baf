"""CSV and TSV. A model gets the text as it was written, so no date or number is reinterpreted."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from artifacts.readers import text
from artifacts.readers.reading import MAX_CELL, MAX_COLUMNS, MAX_ROWS, Reading, Sheet

# On a tie the first wins: commas and semicolons also turn up inside values.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
DECLARATION = re.compile(r'"?sep=([\t;,|])"?\n')  # Excel's way to name the separator.
SAMPLE_ROWS = 200

csv.field_size_limit(1 << 30)


def read(data: bytes, suffix: str) -> Reading:
    reading = text.read(data, suffix)
    (content,) = reading.parts
    if declared := DECLARATION.match(content):
        separator, content = declared[1], content[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _regularity(content, each))
    reading.kind, reading.media_type = "table", "text/csv"
    reading.sheets = [sheet_of("", _rows(content, separator))]
    if reading.sheets[0]["width"] > 1:
        reading.facts += f", separated by {SEPARATORS[separator]}"
    return reading


def sheet_of(name: str, rows: Iterable[Sequence[str]]) -> Sheet:
    sheet = Sheet(name=name, rows=[], height=0, width=0)
    for row in rows:
        sheet["height"] += 1
        sheet["width"] = max(sheet["width"], len(row))
        if sheet["height"] <= MAX_ROWS:
            sheet["rows"].append([_short(cell) for cell in row[:MAX_COLUMNS]])
    return sheet


def _short(cell: str) -> str:
    return cell if len(cell) <= MAX_CELL else f"{cell[:MAX_CELL]}…"


def _rows(content: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(content), delimiter=separator, skipinitialspace=True)


def _regularity(content: str, separator: str) -> int:
    """Count the rows that split into the commonest width. Titles and notes then do no harm."""
    widths = Counter(map(len, islice(_rows(content[:200_000], separator), SAMPLE_ROWS)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)
