"""Files are read as people save them, or refused with the cause."""

import io
import random

import pytest
from PIL import Image

from artifacts import readers
from artifacts.readers import child
from core.errors import RefusalError
from tests.artifacts import samples

WESTERN = "Name;Stadt;Betrag\r\nMüller;Köln;1.234,50 €\r\nFrançois;Besançon;7,25 €\r\n"
CHINESE = "姓名,城市,金额\n张伟,北京,100\n王芳,上海,250\n"
JAPANESE = "名前,都市,金額\n山田太郎,東京,100\nさとう,大阪,250\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WESTERN, "cp1252"),
        (WESTERN, "utf-16"),
        (WESTERN, "utf-8-sig"),
        ("item,price\ncafé,3\n", "cp1252"),
        ("name,city\nJosé,São Paulo\nZoë,Málaga\n", "cp1252"),
        ("item,price\ntea,£3\n", "cp1252"),
        ("id,note\n1,it’s 20°C\n", "cp1252"),
        ("não,ação\n1,Müller\n", "cp1252"),
        pytest.param("x,1\n" * 45_000 + CHINESE, "gbk", id="late"),
        ("이름,도시\n김철수,서울\n이영희,부산\n", "cp949"),
        ('{"name":"Vuri 👩\u200d🔧 ✅"}', "utf-8"),
        (CHINESE, "gbk"),
        (CHINESE, "utf-8"),
        (JAPANESE, "shift_jis"),
        ("\x1b[31mFAIL\x1b[0m ✗ │ ├── ¿x? 😀\n" * 3, "utf-8"),
    ],
)
def test_text_is_read_in_the_encoding_it_was_saved_in(text, encoding):
    reading = child.read(text.encode(encoding), ".csv")
    assert reading.parts == [text.replace("\r\n", "\n")]
    assert reading.converted == (b"" if encoding.startswith("utf-8") else text.encode())


@pytest.mark.parametrize("above", ["", "sep=;\n", "Umsatz, März\n\n"])
def test_semicolons_are_told_from_decimal_commas(above):
    (sheet,) = child.read((above + WESTERN).encode(), ".csv").sheets
    assert sheet["rows"][-2] == ["Müller", "Köln", "1.234,50 €"]


def test_a_workbook_keeps_its_sheets_dates_formulas_and_errors():
    reading = readers.read(samples.workbook(B6="=SUM(B4:B5)", C4="#DIV/0!"), "报告 (1).XLSX")
    sales, regions = reading.sheets
    assert [row[:2] for row in sales["rows"][3:]] == [
        ["2026-03-01", "1200"],
        ["2026-03-02 09:30:00", "0.3"],
        ["", "=SUM(B4:B5)"],
    ]
    assert sales["rows"][3][2] == "#DIV/0!"
    assert (regions["name"], regions["rows"]) == ("地区", [["Zürich", "007", "TRUE"]])


def test_a_long_sheet_is_cut_and_says_how_long_it_is():
    reading = child.read(samples.workbook(A5000="end"), ".xlsx")
    assert (len(reading.sheets[0]["rows"]), reading.whole) == (1000, False)
    assert "5,000 rows" in reading.parts[0]


def test_a_document_keeps_its_tables():
    (text,) = child.read(samples.document("Terms", ["Fee", "40"]), ".docx").parts
    assert "<td><p>Fee</p></td><td><p>40</p></td>" in text


def test_a_pdf_says_which_pages_have_no_text():
    mixed, scan = child.read(samples.pdf("Hello", ""), ".pdf"), child.read(samples.pdf(""), "")
    assert "[Page 1]\nHello\n[Page 2]\n(This page has no text" in mixed.parts[0]
    assert (scan.facts, scan.parts) == ("1 page, scanned", [])


def test_a_photograph_is_turned_upright_and_shrunk_whatever_its_name():
    exif = Image.Exif()
    exif[0x0112] = 6
    reading = child.read(samples.picture((9000, 3000), "JPEG", exif=exif), ".png")
    assert reading.media_type == "image/jpeg"
    assert Image.open(io.BytesIO(reading.converted)).size == (523, 1568)


def test_noise_is_squeezed_under_a_megabyte_and_transparency_becomes_white():
    noise = io.BytesIO()
    Image.frombytes("RGB", (1500, 1500), random.randbytes(1500 * 1500 * 3)).save(noise, "BMP")
    assert len(child.read(noise.getvalue(), ".bmp").converted) <= 1_000_000
    clear = child.read(samples.picture(mode="RGBA", colour=(0, 0, 0, 0)), ".png")
    assert Image.open(io.BytesIO(clear.converted)).getpixel((0, 0)) == (255, 255, 255)


LOCKED_OFFICE = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
REFUSED = {
    "empty.txt": (lambda: b"", "is empty"),
    "cut.png": (lambda: samples.picture((400, 400))[:200], "is damaged"),
    "vast.png": (lambda: samples.picture((20_000, 20_000), mode="1", colour=0), "20,000 by"),
    "page.pdf": (lambda: b"<html>Sign in</html>", "not a PDF"),
    "locked.pdf": (samples.locked_pdf, "password"),
    "locked.xlsx": (lambda: LOCKED_OFFICE, "password"),
    "workbook.csv": (samples.workbook, "is not text"),
    "program.txt": (lambda: b"\x7fELF\x02\x01\x01" + bytes(57), "is not text"),
    "bomb.docx": (lambda: samples.zipped({"word/document.xml": bytes(301 << 20)}), "unpacks to"),
    "sparse.xlsx": (lambda: samples.workbook(XFD1048576="x"), "too far apart"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(name):
    make, cause = REFUSED[name]
    with pytest.raises(RefusalError, match=f"“{name}”.*{cause}"):
        readers.read(make(), name)
