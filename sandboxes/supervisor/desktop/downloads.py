"""Gives each finished download its name in the downloads folder, and never another file's."""

import itertools
import re
from pathlib import Path

from sandboxes.supervisor.protocol import WORKSPACE, Message

FOLDER = Path(WORKSPACE, "downloads")


class Downloads:
    def __init__(self) -> None:
        self.under_way: dict[str, str] = {}

    def begin(self, event: Message) -> None:
        name = re.sub(r"[/\x00-\x1f]", "_", event["suggestedFilename"]).lstrip(".")
        self.under_way[event["guid"]] = name.encode()[-200:].decode(errors="ignore") or "download"

    def progress(self, event: Message) -> str:
        """Return a sentence if the download has ended."""
        if event["state"] == "inProgress" or not (name := self.under_way.pop(event["guid"], "")):
            return ""
        try:
            path = (FOLDER / event["guid"]).rename(unused(FOLDER / name))
        except OSError:
            return f"The download of {name} failed."
        return f"Downloaded {path.relative_to(WORKSPACE)}."


def unused(path: Path) -> Path:
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not each.exists())
