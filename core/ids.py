"""Finds ids in pasted text, whatever came along with them."""

import re
from uuid import UUID

_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


def ids_in(pasted: str) -> list[UUID]:
    return [UUID(found) for found in _ID.findall(pasted)]


def id_in(pasted: str) -> UUID | None:
    return next(iter(ids_in(pasted)), None)
