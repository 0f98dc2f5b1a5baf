"""A script that installs conda-forge packages: `conda.py NAME PREFIX CACHE SPEC...`.

Progress goes to stderr, and the cause of a failure to stdout.
"""

import asyncio
import os
import signal
import sys
from pathlib import Path

import rattler


async def install(name: str, prefix: Path, cache: Path, specs: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {name} ({megabytes:.0f} MB)...", file=sys.stderr, flush=True)
    await rattler.install(
        records, prefix, cache_dir=cache / "packages", show_progress=sys.stderr.isatty()
    )
    print(f"Installed {name}.", file=sys.stderr, flush=True)


def main(name: str, prefix: str, cache: str, *specs: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(install(name, Path(prefix), Path(cache), list(specs)))
    except Exception as error:  # Rattler's errors share no base class.
        print(error, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # Rattler's threads must not meet a finalising interpreter.
