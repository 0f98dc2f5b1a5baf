"""Tells whether `migrate` has anything to do, without loading Django to ask."""

import hashlib
import sysconfig
from pathlib import Path

from core import home
from core.programs import POSTGRES_DATA
from cubeplex.launcher import ROOT

# It lives with the data, so a folder that is restored or replaced brings its own.
STAMP = POSTGRES_DATA / "cubeplex-migrations"


def is_current() -> bool:
    """Someone else's database can change behind our back, so it is always asked."""
    return home.PRIVATE_POSTGRES and STAMP.exists() and STAMP.read_text() == _fingerprint()


def mark_current() -> None:
    if home.PRIVATE_POSTGRES:
        STAMP.unlink(missing_ok=True)
        with STAMP.open("x") as stamp:  # Follows no link: from root, the folder is not ours.
            stamp.write(_fingerprint())


def _fingerprint() -> str:
    ours = ROOT.glob("*/migrations/*.py")
    libraries = Path(sysconfig.get_path("purelib")).glob("*.dist-info")
    names = [str(path.relative_to(ROOT)) for path in ours] + [path.name for path in libraries]
    return hashlib.sha256("\n".join(sorted(names)).encode()).hexdigest()
