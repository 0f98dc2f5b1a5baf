"""PDFs: their text page by page, and which pages have none."""

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_GetSecurityHandlerRevision

from artifacts.readers.office import ENCRYPTED
from artifacts.readers.reading import MAX_CHARACTERS, Reading, counted

NO_TEXT = "(This page has no text. It may be a scan.)"


def read(data: bytes, suffix: str) -> Reading:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise ENCRYPTED from None
        raise
    texts, size = [], 0
    for page in document:
        texts.append(page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip())
        page.close()
        if (size := size + len(texts[-1])) > MAX_CHARACTERS:
            break
    reading = Reading("pdf", "application/pdf", counted(len(document), "page"))
    reading.whole = len(texts) == len(document)
    # One that opens without a password may still be encrypted, and providers refuse its pages.
    reading.pages = len(document) if FPDF_GetSecurityHandlerRevision(document) < 0 else 0
    if not any(texts):
        reading.facts += ", scanned"
        return reading
    if blank := texts.count(""):
        reading.facts += f", {blank:,} without text"
    pages = (f"[Page {number}]\n{text or NO_TEXT}\n" for number, text in enumerate(texts, 1))
    reading.parts = ["".join(pages)]
    return reading
