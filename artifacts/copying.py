"""Copies a file or a folder out of a sandbox into storage, a piece at a time."""

import asyncio
import hashlib
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import PurePosixPath
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage

from artifacts.models import VersionFile
from sandboxes.client import Sandbox
from sandboxes.supervisor.protocol import FileInfo, RefusedError

MAX_BYTES = 256 << 20
MAX_FILES = 1000
LEFT_OUT = {".git", ".env", ".venv", "node_modules", "__pycache__"}
TOO_MUCH = (
    f"An artifact holds at most {MAX_FILES:,} files and folders, and {MAX_BYTES >> 20} MB. "
    "Present less, or tell the person to download it from Files."
)


async def copy_out(
    sandbox: Sandbox, root: FileInfo, conversation: UUID, stored: Mapping[str, str]
) -> list[VersionFile]:
    """Return unsaved rows. `stored` has, by digest, the keys of content that is there already."""
    sources = await _walk(sandbox, root) if root["kind"] == "folder" else [root]
    if not sources:
        raise RefusedError(f"{root['path']} has no files in it.")
    if sum(source["size"] for source in sources) > MAX_BYTES:
        raise RefusedError(TOO_MUCH)
    files, keys, room = [], dict(stored), MAX_BYTES
    for source in sources:
        path = PurePosixPath(source["path"])
        file = await _copy(sandbox, source["path"], f"artifacts/{conversation}", keys, room)
        name = path.name if source is root else str(path.relative_to(root["path"]))
        # Bytes that are not UTF-8 are spelt out, so that two such names stay two.
        file.path = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
        room -= file.size
        files.append(file)
    return files


async def _walk(sandbox: Sandbox, root: FileInfo) -> list[FileInfo]:
    found = [root]
    for each in found:  # It grows as folders are opened.
        if each["kind"] == "folder":
            children = (await sandbox.listing(each["path"]))["files"]
            found += [one for one in children if PurePosixPath(one["path"]).name not in LEFT_OUT]
        if len(found) > MAX_FILES + 1:
            raise RefusedError(TOO_MUCH)
    return [each for each in found if each["kind"] == "file"]


async def _copy(
    sandbox: Sandbox, path: str, folder: str, keys: dict[str, str], room: int
) -> VersionFile:
    hasher = hashlib.sha256()
    with closing(await sandbox.download(path)) as download, tempfile.TemporaryFile() as spool:
        async for chunk in download:
            hasher.update(chunk)
            await asyncio.to_thread(spool.write, chunk)
            if spool.tell() > room:
                raise RefusedError(TOO_MUCH)
        size, digest = spool.tell(), hasher.hexdigest()
        if digest not in keys:
            save = default_storage.save
            keys[digest] = await asyncio.to_thread(save, f"{folder}/{digest}", File(spool))
    return VersionFile(size=size, digest=digest, key=keys[digest])
