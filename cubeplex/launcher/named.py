"""Runs a module as `python -m` would, under its own name in `ps` and `top`."""

import runpy
import sys
from contextlib import suppress
from pathlib import Path

if __name__ == "__main__":
    del sys.argv[0]
    with suppress(OSError):  # Only Linux has this file.
        Path("/proc/self/comm").write_text(sys.argv[0].rpartition(".")[2])
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
