"""The rules for pictures and PDFs: the strictest provider's, whatever the protocol."""

import base64
import re
from typing import Any

from tests.scripted.rules import require
from tests.scripted.steps import Json

STARTS = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8", "application/pdf": b"%PDF"}
TEXT_ONLY = ("deepseek", "text-only")
DATA_URL = re.compile(r"data:([\w/]+);base64,(.*)", re.DOTALL)
TOKENS_EACH = 200


def checked(body: Json) -> tuple[Json, int]:
    """Return the body without its files, and the tokens that they count for."""
    found: list[tuple[str, bytes]] = []
    rest = _without_files(body, found)
    require(not (found and any(name in body["model"] for name in TEXT_ONLY)), "Text only.")
    require(len(found) <= 100, "There are more than 100 images.")
    require(sum(len(data) for _, data in found) * 4 / 3 <= 32e6, "The request is over 32 MB.")
    require(sum(data.count(b"/Type/Page/") for _, data in found) <= 100, "Over 100 PDF pages.")
    for kind, data in found:
        require(kind in STARTS and data.startswith(STARTS[kind]), f"The data is not {kind}.")
        require(kind == "application/pdf" or len(data) * 4 / 3 <= 5e6, "An image is over 5 MB.")
        require(kind != "application/pdf" or b"/Encrypt" not in data, "The PDF is encrypted.")
    return rest, TOKENS_EACH * len(found)


def files_in(body: Json) -> list[tuple[str, bytes]]:
    found: list[tuple[str, bytes]] = []
    _without_files(body, found)
    return found


def _without_files(value: Any, found: list[tuple[str, bytes]]) -> Any:
    match value:
        case {"type": "base64", "media_type": kind, "data": data}:
            found.append((kind, base64.b64decode(data)))
        case {"url": str(url)} | {"image_url": str(url)} | {"file_data": str(url)} if (
            parts := DATA_URL.fullmatch(url)
        ):
            found.append((parts[1], base64.b64decode(parts[2])))
        case dict():
            return {key: _without_files(each, found) for key, each in value.items()}
        case list():
            return [_without_files(each, found) for each in value]
        case _:
            return value
    return None
