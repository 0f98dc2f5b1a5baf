"""Writes replies to standard output and all else to standard error, with no control characters."""

import sys
from typing import TextIO

# They could move the cursor, set the clipboard, or make a command read as another.
SIGNS = {code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"}
SIGNS |= dict.fromkeys(
    [*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)],
    "\N{REPLACEMENT CHARACTER}",
)


def harmless(text: str) -> str:
    return text.translate(SIGNS)


class Screen:
    def __init__(self, *, quiet: bool) -> None:
        self.quiet = quiet
        self._mid_line = False
        self._ended_early = False  # A note ended the reply's line, so that newline is not due.

    def say(self, text: str) -> None:
        text = harmless(text.replace("\r", ""))
        if self._ended_early:
            text, self._ended_early = text.removeprefix("\n"), False
        if text:
            _write(sys.stdout, text)
            self._mid_line = not text.endswith("\n")

    def end_line(self) -> None:
        if self._mid_line:
            self._mid_line, self._ended_early = False, True
            _write(sys.stdout, "\n")

    def note(self, text: str) -> None:
        if not self.quiet:
            self.warn(text)

    def warn(self, text: str) -> None:
        if sys.stdout.isatty() and sys.stderr.isatty():
            self.end_line()
        _write(sys.stderr, f"{harmless(text)}\n")


def _write(stream: TextIO, text: str) -> None:
    stream.write(text.encode(stream.encoding, "replace").decode(stream.encoding))
    stream.flush()
