"""Builds small files of every kind that people attach."""

import io
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from PIL import Image

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def picture(size=(40, 20), kind="PNG", mode="RGB", colour="red", **options) -> bytes:
    saved = io.BytesIO()
    Image.new(mode, size, colour).save(saved, kind, **options)
    return saved.getvalue()


def workbook(**cells) -> bytes:
    book = Workbook()
    sales = book.active
    sales.title = "Sales"
    for row in [["Sales by day"], [], ["Day", "Amount"], [date(2026, 3, 1), 1200]]:
        sales.append(row)
    sales.append([datetime(2026, 3, 2, 9, 30), 0.1 + 0.2])
    for address, value in cells.items():
        sales[address] = value
    book.create_sheet("地区").append(["Zürich", "007", True])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def zipped(members: dict[str, str | bytes]) -> bytes:
    saved = io.BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def document(text: str, row: list[str]) -> bytes:
    paragraph = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>".format
    cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row)
    body = f"<w:body>{paragraph(text)}<w:tbl><w:tr>{cells}</w:tr></w:tbl></w:body>"
    return zipped({"word/document.xml": f'<w:document xmlns:w="{WORD}">{body}</w:document>'})


def pdf(*pages: str, trailer: str = "") -> bytes:
    """An empty string makes a page without text, as a scan is."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for text in pages:
        drawn = f"BT /F 12 Tf 20 100 Td ({text}) Tj ET"
        page = f"/Parent 2 0 R/MediaBox[0 0 600 200]/Resources{font}"
        objects.append(f"<</Type/Page{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def locked_pdf() -> bytes:
    keys = f"/O<{'11' * 32}>/U<{'22' * 32}>"
    return pdf("Secret", trailer=f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/ID[<00><00>]")
