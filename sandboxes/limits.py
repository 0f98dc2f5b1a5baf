"""How much one sandbox may use in all, and how its memory and processes are measured."""

import os
import re
from functools import partial

MB = 1024 * 1024


def _setting(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not (text.isdecimal() and int(text)):
        raise SystemExit(f"Set {name} to a whole number above 0, not {text!r}.")
    return int(text)


MEMORY = _setting("CUBEPLEX_SANDBOX_MEMORY_MB", 4096) * MB
DISK = _setting("CUBEPLEX_SANDBOX_DISK_MB", 10240) * MB
LOGS = DISK // 10  # On top of that.
PROCESSES = _setting("CUBEPLEX_SANDBOX_PROCESSES", 256)


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"


def processes(proc: int) -> list[str]:
    """Return the pids in a sandbox's own /proc, but for the supervisor's."""
    return [name for name in os.listdir(proc) if name.isdigit() and name != "1"]


def excess(proc: int, pids: list[str], scratch: list[int]) -> str:
    """Say which limit the sandbox is over, if any. `scratch` are its folders in memory."""
    if len(pids) > PROCESSES:
        return f"it ran more than {PROCESSES:,} processes. Run fewer at once"
    room = MEMORY - sum((s.f_blocks - s.f_bfree) * s.f_frsize for s in map(os.statvfs, scratch))
    rough = {pid: _memory(proc, f"{pid}/status", b"RssAnon|RssShmem|VmSwap") for pid in pids}
    if sum(rough.values()) <= room:
        return ""
    # That counted a page once for each fork that shares it. The true share is slower to read.
    shares = (
        _memory(proc, f"{pid}/smaps_rollup", b"Pss_Anon|Pss_Shmem|SwapPss", otherwise=size)
        for pid, size in rough.items()
    )
    if sum(shares) <= room:
        return ""
    return (
        f"it used more than {megabytes(MEMORY)} of memory, counting files in /tmp. "
        "Work on less at once"
    )


def _memory(proc: int, path: str, fields: bytes, otherwise: int = 0) -> int:
    try:
        with open(path, "rb", opener=partial(os.open, dir_fd=proc)) as file:
            return 1024 * sum(map(int, re.findall(rb"(?m)^(?:%s):\s+(\d+)" % fields, file.read())))
    except PermissionError:
        return otherwise
    except OSError:  # The process has ended.
        return 0
