"""Makes a file's name safe to show."""

import re

from core.text import storable

# Control characters, and those that turn text around and so can disguise a name's ending.
UNSAFE = re.compile(r"[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def showable(name: str) -> str:
    return UNSAFE.sub("_", storable(name))
