#!/usr/bin/env python
"""Prints what a docx, xlsx, pptx or PDF holds, and what to CHECK. Usage: outline.py FILE"""

import sys
from collections.abc import Iterator
from pathlib import Path

SHOWN_ROWS, CROWDED_WORDS = 30, 70


def word(path: str) -> Iterator[str]:
    from docx import Document
    from docx.table import Table

    for part in Document(path).iter_inner_content():
        if isinstance(part, Table):
            yield from (" | ".join(cell.text for cell in row.cells) for row in part.rows)
        elif part.text.strip():
            yield f"[{part.style.name}] {part.text}"
            if part.text.startswith(("•", "- ", "* ", "#")) or "**" in part.text:
                yield "CHECK: that is typed formatting. Use a style."


def excel(path: str) -> Iterator[str]:
    from openpyxl import load_workbook

    results = load_workbook(path, data_only=True)
    for sheet in load_workbook(path):
        yield f"## {sheet.title}, {sheet.dimensions}"
        values = results[sheet.title]
        for row in values.iter_rows(max_row=min(sheet.max_row, SHOWN_ROWS), values_only=True):
            yield " | ".join("" if value is None else str(value) for value in row)
        formulas = [cell.coordinate for row in sheet for cell in row if cell.data_type == "f"]
        if bare := [at for at in formulas if values[at].value is None]:
            yield f"CHECK: {len(bare)} formulas have no stored result, such as {bare[0]}."
        if errors := [cell.coordinate for row in values for cell in row if cell.data_type == "e"]:
            yield f"CHECK: {len(errors)} cells hold errors, such as {errors[0]}."


def slides(path: str) -> Iterator[str]:
    from pptx import Presentation

    deck = Presentation(path)
    for number, slide in enumerate(deck.slides, start=1):
        yield f"## Slide {number}, {slide.slide_layout.name}"
        for shape in slide.shapes:
            text = shape.text_frame.text if shape.has_text_frame else f"[{shape.name}]"
            yield text or f"[{shape.name}]"
            if getattr(shape, "has_table", False):
                yield from (" | ".join(cell.text for cell in row.cells) for row in shape.table.rows)
            if shape.is_placeholder and not text:
                yield "CHECK: that placeholder is empty."
            if len(text.split()) > CROWDED_WORDS:
                yield "CHECK: that much text may overflow. Split the slide."
            right = (shape.left or 0) + (shape.width or 0)
            bottom = (shape.top or 0) + (shape.height or 0)
            if right > deck.slide_width or bottom > deck.slide_height:
                yield "CHECK: that shape runs off the slide."


def pdf(path: str) -> Iterator[str]:
    from pypdf import PdfReader

    for number, page in enumerate(PdfReader(path).pages, start=1):
        text = page.extract_text().strip()
        yield f"## Page {number}\n{text or 'CHECK: it has no text. It is blank, or a scan.'}"
        if "■" in text or "\0" in text:
            yield "CHECK: the font lacks some of those letters."


READERS = {".docx": word, ".xlsx": excel, ".xlsm": excel, ".pptx": slides, ".pdf": pdf}
if len(sys.argv) != 2 or not (read := READERS.get(Path(sys.argv[1]).suffix.lower())):
    sys.exit(__doc__)
print(*read(sys.argv[1]), sep="\n")
