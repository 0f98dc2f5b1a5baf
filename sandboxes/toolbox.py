"""The programs that every sandbox has, whatever the machine has."""

import subprocess
from pathlib import Path

from core.programs import environment

PYTHON = "3.13"
PACKAGES = [
    *(f"python {PYTHON}.*", "pip", "pytest", "git", "nodejs 24.*", "curl", "ripgrep"),
    *("pandas", "matplotlib-base", "openpyxl", "xlrd", "pyyaml"),
    *("python-docx", "python-pptx", "reportlab", "pypdf"),
    "libblas * *openblas",  # The alternative, MKL, would double the download.
]
SELDOM_IMPORTED = "/(tests?|idlelib|tkinter|turtledemo|pydoc_data)/"


def prepare() -> Path:
    """Return the toolbox's prefix, downloading it the first time."""
    prefix = environment("toolbox", PACKAGES)
    if not (compiled := prefix / ".compiled").exists():
        # The packaged bytecode is stale and a sandbox cannot save its own, so without this
        # every start of Python would compile the standard library again.
        compileall = [f"{prefix}/bin/python", "-I", "-m", "compileall", "-qq", "-j0"]
        library = f"{prefix}/lib/python{PYTHON}"
        subprocess.run([*compileall, "-x", SELDOM_IMPORTED, library], umask=0o022)
        compiled.touch()
    return prefix
