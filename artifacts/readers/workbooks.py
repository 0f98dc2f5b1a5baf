"""Excel and OpenDocument workbooks: every sheet, with dates in ISO form and formulas' results."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
)

from artifacts.readers import office
from artifacts.readers.reading import MAX_ROWS, Reading, UnreadableError, counted
from artifacts.readers.tables import sheet_of

MEDIA_TYPES = {
    ".xls": "application/vnd.ms-excel",
    ".ods": "application/vnd.oasis.opendocument.spreadsheet",
}
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_SHEETS = 200
# An error, or a formula whose result was never stored. Calamine reads both as empty.
BLANKED = re.compile(rb' t="e"|</f>\s*(?:<v\s*/>|<v></v>|</c>)')

Rows = list[list[str]]


def read(data: bytes, suffix: str) -> Reading:
    office.check(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise office.ENCRYPTED from None
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if len(names) > MAX_SHEETS:
        raise UnreadableError("too_complex", f"has over {MAX_SHEETS} sheets. Attach a part of it.")
    reading = Reading("table", MEDIA_TYPES.get(suffix, XLSX), counted(len(names), "sheet"))
    blanked = _blanked(data)
    for name in names:
        source = _sheet(book, name)
        values = source.to_python(skip_empty_area=False, nrows=MAX_ROWS)
        rows = [[_written(value) for value in row] for row in values]
        for row, column, content in blanked.get(name, []):
            _fill(rows, row, column, content)
        sheet = sheet_of(name, rows)
        sheet["height"] = max(sheet["height"], source.end[0] + 1 if source.end else 0)
        reading.sheets.append(sheet)
        reading.whole &= sheet["height"] <= MAX_ROWS
        size = f"{counted(sheet['height'], 'row')}, {counted(sheet['width'], 'column')}"
        reading.parts.append(f"Sheet “{name}”: {size}\n{_as_csv(rows)}")
    if not any(sheet["height"] for sheet in reading.sheets):
        raise UnreadableError("empty_file", "has no cell with anything in it.")
    return reading


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError:
        cause = f"has a sheet, “{name}”, that is damaged or whose cells lie too far apart to read."
        raise UnreadableError("too_complex", cause) from None


def _written(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that Excel keeps.
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return str(value)


def _blanked(data: bytes) -> dict[str, list[tuple[int, int, str]]]:
    """Return each sheet's formulas and errors, if any of them would otherwise look empty."""
    if not data.startswith(b"PK"):
        return {}
    archive = ZipFile(io.BytesIO(data))
    sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
    if not any(BLANKED.search(archive.open(name).read(20 << 20)) for name in sheets):
        return {}

    from openpyxl import load_workbook  # Slow, and seldom needed.

    book = load_workbook(io.BytesIO(data), read_only=True)

    def cells(name: str) -> Iterator[tuple[int, int, str]]:
        for row in book[name].iter_rows(max_row=MAX_ROWS):
            for cell in row:
                if cell.data_type in ("e", "f") and cell.row and cell.column:
                    yield (
                        cell.row - 1,
                        cell.column - 1,
                        str(getattr(cell.value, "text", cell.value)),
                    )

    return {sheet.title: list(cells(sheet.title)) for sheet in book.worksheets}


def _fill(rows: Rows, row: int, column: int, content: str) -> None:
    rows.extend([] for _ in range(row + 1 - len(rows)))
    rows[row].extend([""] * (column + 1 - len(rows[row])))
    rows[row][column] = rows[row][column] or content


def _as_csv(rows: Rows) -> str:
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(rows)
    return written.getvalue()
