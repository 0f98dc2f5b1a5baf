"""A file is written beside its place and then renamed, so it appears whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NAME = re.compile(r"\.draft-[0-9a-f]{12}")


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """Yield a new, empty file, which is removed unless it has been renamed."""
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{os.urandom(6).hex()}")
    draft.touch(exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
