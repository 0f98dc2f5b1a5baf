"""Word documents, as plain HTML, which keeps their headings, lists, tables and footnotes."""

import io
import re

import mammoth

from artifacts.readers import office
from artifacts.readers.reading import Reading, UnreadableError, counted

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
BLOCK_END = re.compile(r"(</(?:h\d|li|tr|table)>|</p>(?!</t[dh]>))")
TAG = re.compile(r"<[^>]*>")


def read(data: bytes, suffix: str) -> Reading:
    office.check(data)
    without_bytes = mammoth.images.img_element(lambda image: {})
    html = mammoth.convert_to_html(
        io.BytesIO(data), convert_image=without_bytes, style_map="comment-reference => sup"
    ).value
    if not (words := len(TAG.sub(" ", html).split())):
        raise UnreadableError("empty_file", "has no text. If it holds pictures, attach those.")
    facts = counted(words, "word")
    if pictures := html.count("<img"):
        facts += f", {counted(pictures, 'picture')} left out"
    return Reading("document", MEDIA_TYPE, facts, [BLOCK_END.sub("\\1\n", html)])
