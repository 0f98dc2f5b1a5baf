"""Takes figures: percentiles of times, and what a tree of processes uses."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil

Figures = dict[str, float | str]
Results = dict[str, Figures]  # One product's, by row.


def spread(name: str, seconds: Sequence[float], *ranks: int) -> Figures:
    """Return nearest-rank percentiles in milliseconds; nothing if there are no samples."""
    ordered = sorted(seconds)
    return {
        f"{name}_p{rank}_ms": round(ordered[math.ceil(len(ordered) * rank / 100) - 1] * 1000, 1)
        for rank in ranks
        if ordered
    }


def cpu_seconds(pids: Sequence[int]) -> float:
    """Return user and system time, with that of children that have already exited."""
    return sum(_each(pids, lambda process: sum(process.cpu_times()[:4])))


def memory(pids: Sequence[int]) -> Figures:
    sizes = _each(pids, lambda process: process.memory_full_info().pss)
    return {"pss_mib": round(sum(sizes) / 2**20), "processes": len(sizes)}


def _each(pids: Sequence[int], read: Callable[[psutil.Process], float]) -> list[float]:
    values = []
    for root in map(psutil.Process, pids):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                values.append(read(process))
    return values
