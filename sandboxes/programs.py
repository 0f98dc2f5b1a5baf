"""Starts one of this package's programs in bubblewrap, on the toolbox's Python."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from sandboxes import bubblewrap

PACKAGE = Path(__file__).resolve().parent
INSIDE = "/opt/cubeplex"


def start(
    source: str,
    *arguments: object,
    toolbox: Path,
    writable: Mapping[str, Path],
    descriptors: Sequence[int],
    readable: Mapping[str, Path] = {},
    imports: Sequence[str] = (),
    options: Sequence[str] = (),
    stderr: int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    """`source` is its file or folder here. It sees only that, `imports` and the supervisor."""
    module = f"sandboxes.{source.removesuffix('.py')}"
    names = {"supervisor", source, *imports}
    code = {f"{INSIDE}/sandboxes/{name}": PACKAGE / name for name in sorted(names)}
    return bubblewrap.start(
        # With -S and -P, nothing that a command has written can be imported.
        [f"{toolbox}/bin/python", "-BSP", "-X", "utf8", "-m", module, *map(str, arguments)],
        options=[*options, "--setenv", "PYTHONPATH", INSIDE],
        readable={str(toolbox): toolbox, **code, **readable},
        writable=writable,
        descriptors=descriptors,
        stderr=stderr,
    )
