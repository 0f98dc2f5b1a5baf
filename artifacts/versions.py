"""Makes the versions of artifacts, and gives a fork its own."""

import asyncio
import hashlib
from pathlib import PurePosixPath
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Max

from artifacts.copying import copy_out
from artifacts.kinds import kind_of
from artifacts.models import Version, VersionFile
from conversations.changes import changing
from conversations.details import Presented
from conversations.models import Entry
from conversations.subagents.standing import relay
from core.database import database
from core.text import storable
from sandboxes.client import Sandbox

# A copy's id is derived from its original's, so that the files can follow in the same statement.
COPY = """
    WITH originals AS (
        SELECT *, md5(id::text || %(fork)s::text)::uuid AS copy FROM artifacts_version
        WHERE conversation_id = %(source)s AND entry <= %(length)s
    ), copies AS (
        INSERT INTO artifacts_version (id, conversation_id, artifact, number, entry, path, title,
                                       kind, folder, size, created_at)
        SELECT copy, %(fork)s, artifact, number, entry, path, title, kind, folder, size, created_at
        FROM originals
    )
    INSERT INTO artifacts_versionfile (version_id, path, size, digest, key)
    SELECT copy, file.path, file.size, digest, key
    FROM artifacts_versionfile file JOIN originals ON originals.id = version_id
"""


async def present(*, call: Entry, sandbox: Sandbox, path: str, title: str) -> Presented:
    """Keep what is at `path` as its next version, unless that is unchanged. Safe to repeat."""
    if "artifact" not in call.details:
        root = await sandbox.info(path)
        version = await database(_begin, call, path, title, folder=root["kind"] == "folder")
        stored = await database(_stored, version)
        files = await copy_out(sandbox, root, version.conversation_id, stored)
        await database(_keep, call, version, files)
    presented: Presented = call.details["artifact"]
    return presented


async def present_bytes(*, call: Entry, content: bytes, path: str, title: str) -> Presented:
    """Like `present`, for a file that did not come from a sandbox."""
    version = await database(_begin, call, path, title, folder=False)
    digest = hashlib.sha256(content).hexdigest()
    name = f"artifacts/{version.conversation_id}/{digest}"
    key = await asyncio.to_thread(default_storage.save, name, ContentFile(content))
    file = VersionFile(
        path=PurePosixPath(version.path).name, size=len(content), digest=digest, key=key
    )
    await database(_keep, call, version, [file])
    presented: Presented = call.details["artifact"]
    return presented


def copy_to_fork(*, source: UUID, fork: UUID, length: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(COPY, {"source": source, "fork": fork, "length": length})


def _begin(call: Entry, path: str, title: str, *, folder: bool) -> Version:
    """What a subagent presents belongs to the main conversation."""
    owner = call.conversation.root_id
    return Version(conversation_id=owner, path=storable(path), title=storable(title), folder=folder)


def _stored(version: Version) -> dict[str, str]:
    last = _last(version)
    return dict(last.files.values_list("digest", "key")) if last else {}


def _last(version: Version) -> Version | None:
    same = Version.objects.filter(conversation=version.conversation_id, path=version.path)
    return same.order_by("number").last()


def _keep(call: Entry, version: Version, files: list[VersionFile]) -> None:
    with changing(call.conversation_id, even_frozen=True) as change:
        call.refresh_from_db()  # Another worker may have taken over the call and finished it.
        if "artifact" in call.details:
            return
        shown = relay(change, call, {})
        presented = {"artifact": _newest(version, files, entry=shown.number).presented}
        change.update(call, details=call.details | presented)
        if shown is not call:
            change.main.update(shown, details=shown.details | presented)


def _newest(version: Version, files: list[VersionFile], *, entry: int) -> Version:
    last, contents = _last(version), {(file.path, file.digest) for file in files}
    if last and contents == set(last.files.values_list("path", "digest")):
        return last
    version.entry = entry
    _add(version, files, last)
    return version


def _add(version: Version, files: list[VersionFile], last: Version | None) -> None:
    if last:
        version.artifact, version.number = last.artifact, last.number + 1
    else:
        others = Version.objects.filter(conversation=version.conversation_id)
        version.artifact = others.aggregate(most=Max("artifact", default=0))["most"] + 1
        version.number = 1
    name = PurePosixPath(version.path).name or "workspace"
    version.title = (version.title or (last.title if last else name))[:200]
    version.kind = kind_of([file.path for file in files])
    version.size = sum(file.size for file in files)
    version.save(force_insert=True)
    for file in files:
        file.version = version
    VersionFile.objects.bulk_create(files)
