"""Saves a command's output to its log, and excerpts it without holding it in memory."""

import os
from contextlib import suppress
from pathlib import Path

from sandboxes.supervisor.protocol import LOGS

MAX_LOG_BYTES = 256 * 1024 * 1024
MAX_SPILL_BYTES = 256 * 1024
LOG_ENDS = b"\n[The log ends here: it reached its size limit.]\n"


class Output:
    def __init__(self, id: str, log: int) -> None:
        """`log` is the only way to write the file, which the sandbox has mounted read-only."""
        self.path = f"{LOGS}/{id}.log"
        self._log = log
        self._saved = 0
        self._full = False
        self._sealed = self._ended = False
        # What came before the seal: its length, and the end of the part that the log lacks.
        self._length = 0
        self._spill = b""

    def add(self, data: bytes) -> None:
        """Take more output, or b"" when there will be no more."""
        if not data:
            self._ended = True
            return self._close_if_done()
        unsaved = data if self._full else data[self._save(data) :]
        if not self._sealed:
            self._length += len(data)
            self._spill = (self._spill + unsaved)[-MAX_SPILL_BYTES:]

    def seal(self, notes: list[str]) -> None:
        """Leave what comes after the notes out of excerpts, so that each asker gets the same."""
        for note in notes:
            gap = "" if self._last(min(self._length, 1)) in (b"", b"\n") else "\n"
            self.add(f"{gap}[{note}]\n".encode())
        self._sealed = True
        self._close_if_done()

    def excerpt(self, room: int) -> tuple[str, int, str]:
        """Return the head, the number of bytes left out, and the tail."""
        if self._length <= room:
            return _text(self._last(self._length)), 0, ""
        head, tail = self._read(0, min(room // 2, self._saved)), self._last(room // 2)
        # Cut between lines, unless that would lose much.
        head = head[: head.rfind(b"\n", len(head) // 2) + 1] or head
        tail = tail[tail.find(b"\n", 0, len(tail) // 2) + 1 :]
        return _text(head).removesuffix("\n"), self._length - len(head) - len(tail), _text(tail)

    def _close_if_done(self) -> None:
        if self._sealed and self._ended:
            os.close(self._log)

    def _save(self, data: bytes) -> int:
        written = 0
        with suppress(OSError):  # The disk is full, which must not end the sandbox.
            written = os.write(self._log, data[: MAX_LOG_BYTES - self._saved])
            if written < len(data):
                os.write(self._log, LOG_ENDS)
        self._saved += written
        self._full = written < len(data)
        return written

    def _last(self, count: int) -> bytes:
        spill = self._spill[max(len(self._spill) - count, 0) :]
        wanted = count - len(spill)
        return self._read(min(self._saved, self._length) - wanted, wanted) + spill

    def _read(self, start: int, count: int) -> bytes:
        if count == 0:
            return b""
        with Path(self.path).open("rb") as log:
            return os.pread(log.fileno(), count, start)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
