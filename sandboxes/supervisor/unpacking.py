"""Makes a folder from a zip that the server packed, in place of whatever was there."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from sandboxes.supervisor.editing import taking_turns


def unpack(path: str, chunks: Iterable[bytes], mark: str) -> None:
    """The folder appears whole, with an empty file named `mark`. One that has that file stays."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".unpacking-", dir=target.parent))
    try:
        with (scratch / "zip").open("w+b") as file:
            file.writelines(chunks)
            with zipfile.ZipFile(file) as archive:
                for member in archive.infolist():
                    made = Path(archive.extract(member, scratch / "new"))
                    made.chmod(member.external_attr >> 16 & 0o755)
        (scratch / "new" / mark).touch()
        with taking_turns():
            if not (target / mark).exists():
                if target.is_symlink() or target.exists():
                    target.rename(scratch / "old")
                (scratch / "new").rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
