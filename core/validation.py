"""Turns what a serializer found wrong into sentences."""

import re
from collections.abc import Iterator
from typing import Any

Path = tuple[str | int, ...]

# DRF's and Django's wording, and what we say after the field's name.
WORDING = {
    r"This field is required\.|No file was submitted\.": "is required.",
    r"This (?:field|list|dictionary|selection) (?:may not|cannot) be (?:blank|empty)\.": (
        "cannot be empty."
    ),
    r"This field (?:may not|cannot) be null\.": "cannot be null.",
    r"Ensure this \w+ has (?:no more than|at most) (\d+) char.*": "takes at most {} characters.",
    r"Ensure this \w+ has at least (\d+) char.*": "needs at least {} characters.",
    r"Ensure this field has no more than (\d+) elements\.": "takes at most {} items.",
    r"Ensure this field has at least (\d+) elements\.": "needs {} or more items.",
    r"Ensure this value is less than or equal to (.+)\.": "must be at most {}.",
    r"Ensure this value is greater than or equal to (.+)\.": "must be at least {}.",
    r"A valid integer is required\.|Enter a whole number\.": "must be a whole number.",
    r"A valid number is required\.|Enter a number\.": "must be a number.",
    r"Must be a valid boolean\.": "must be true or false.",
    r"Not a valid string\.": "must be text.",
    r"(?:Must be a|Enter a|.* is not a) valid UUID\.|Incorrect type\. Expected pk.*": (
        "must be an id."
    ),
    r"Enter a valid URL\.": "must be a full address, such as https://example.com.",
    r"Datetime has wrong format\..*": "must be a time such as 2030-01-31T09:00:00Z.",
    r"Enter a valid email address\.": "must be an email address.",
    r"Expected a list of items.*": "must be a list.",
    r"(?:Invalid data\. )?Expected a dictionary.*|No data provided": "must be an object.",
    r'"(.{0,80}).*" is not a valid choice\.': "does not take “{}”.",
    r"Select a valid choice\..*": "does not take that value.",
    r"Invalid pk .* does not exist\.": "names something that does not exist.",
    r"This value does not match the required pattern\.": "is not in the right form.",
    r"This field must be unique\.": "has a value that is already in use.",
    r"The submitted data was not a file.*": "must be a file, sent as multipart/form-data.",
}
CAPITALS = re.compile(r"\b(?:url|id|api)\b")


def faults(detail: Any) -> dict[str, str]:
    """Return what is wrong with each field, by a name such as `files.0`. The whole is ``""``."""
    found: dict[str, str] = {}
    for path, complaint in _complaints(detail, ()):
        name = ".".join(map(str, path))
        found[name] = f"{found.get(name, '')} {_sentence(path, complaint)}".lstrip()
    return found


def _complaints(detail: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(detail, dict):
        for key, part in detail.items():
            yield from _complaints(part, path if key == "non_field_errors" else (*path, key))
    elif isinstance(detail, list):
        for index, part in enumerate(detail):
            yield from _complaints(part, path if isinstance(part, str) else (*path, index))
    else:
        yield path, str(detail)


def _sentence(path: Path, complaint: str) -> str:
    subject = " of ".join(map(_called, reversed(path))) or "the request"
    subject = subject[0].upper() + subject[1:]
    for theirs, ours in WORDING.items():
        if match := re.fullmatch(theirs, complaint, re.DOTALL):
            values = (
                f"{int(v):,}" if re.fullmatch(r"[0-9]{6,20}", v) else v for v in match.groups()
            )
            return f"{subject} {ours.format(*values)}"
    return f"{subject} is not valid. {complaint}" if path else complaint


def _called(part: str | int) -> str:
    if isinstance(part, int):
        return f"item {part + 1}"
    return f"the {CAPITALS.sub(lambda word: word[0].upper(), part.replace('_', ' '))} field"
