"""Recognises whose export a conversation is from, and reads it."""

from typing import Any

from pydantic import ValidationError

from core.errors import RefusalError
from transfer.document import Document
from transfer.exporting import FORMAT, VERSION
from transfer.models import ImportSource
from transfer.sources import chatgpt, open_webui
from transfer.sources.branches import Found


def source_of(item: Any) -> ImportSource | None:
    match item:
        case {"format": named} if named == FORMAT:
            return ImportSource.CUBEPLEX
        case {"mapping": _}:
            return ImportSource.CHATGPT
        case {"chat": _} | {"history": {"messages": _}} | {"messages": list(), "models": list()}:
            return ImportSource.OPEN_WEBUI
    return None


def read(item: Any) -> Found:
    if (source := source_of(item)) is None:
        raise RefusalError("invalid", "It is not a conversation in a format that CubePlex reads.")
    try:
        return READERS[source](item)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = first["msg"].removeprefix("Value error, ").partition(" or instance of ")[0]
        place = ".".join(map(str, first["loc"]))[:200]
        raise RefusalError(
            "invalid", f"It is malformed{place and f' at {place}'}: {cause}."
        ) from None


def _own(item: dict[str, Any]) -> Found:
    if item.get("version") != VERSION:
        sentence = f"This CubePlex reads version {VERSION} of its format, and this is another."
        raise RefusalError("invalid", sentence)
    return Found(Document.model_validate(item))


READERS = {
    ImportSource.CUBEPLEX: _own,
    ImportSource.CHATGPT: chatgpt.read,
    ImportSource.OPEN_WEBUI: open_webui.read,
}
