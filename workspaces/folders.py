"""Which folders of the server a site admin may offer to projects."""

import os
import sys
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError

from core import home, unprivileged
from workspaces.models import ServerFolder

SYSTEM = ("/boot", "/dev", "/etc", "/proc", "/run", "/sys", "/usr")


def checked_path(text: str) -> str:
    """Return the folder's real path, or raise why an agent must not be given it."""
    path = Path(os.path.realpath(text))
    if not (Path(text).is_absolute() and os.access(f"{path}/", os.F_OK)):
        raise ValidationError("Give the full path of a folder that exists on the server.")
    for ours in (home.HOME, home.CACHE, home.SOCKETS, settings.ROOT, sys.prefix, *SYSTEM):
        if _overlap(path, Path(ours).resolve()):
            raise ValidationError(f"That would give the agent {ours}. Choose another folder.")
    # From the outer one, an agent could swap the inner one for a link to anywhere.
    for other in ServerFolder.objects.values_list("path", flat=True):
        if _overlap(path, Path(other)):
            raise ValidationError(f"That overlaps {other}, which is already allowed.")
    if unprivileged.OWNER and path.stat().st_uid != unprivileged.OWNER[0]:
        owner = ":".join(map(str, unprivileged.OWNER))
        raise ValidationError(f"Sandboxes could not write there. Run: chown -R {owner} {path}")
    return str(path)


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)
