"""The programs that every sandbox has, whatever the machine has."""

from pathlib import Path

from core.programs import environment

PACKAGES = ["python 3.13.*", "pip", "git", "nodejs 24.*", "curl", "ripgrep"]


def prepare() -> Path:
    """Return the toolbox's prefix, downloading it the first time."""
    return environment("toolbox", PACKAGES)
