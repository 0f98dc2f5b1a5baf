"""Finds the skills in an upload, and packs a skill for a download or a sandbox."""

import io
import stat
import zipfile
from pathlib import PurePosixPath
from typing import NamedTuple

from agents.skills import archives
from agents.skills.archives import Member
from core.errors import RefusalError
from workspaces.skills import manifest
from workspaces.skills.catalogue import files_of
from workspaces.skills.manifest import FILE_NAME, Manifest
from workspaces.skills.models import Skill, SkillFile

MAX_SKILLS = 100


class Bundle(NamedTuple):
    manifest: Manifest
    files: list[SkillFile]


def bundles_in(data: bytes, file_name: str) -> list[Bundle]:
    """Return every skill in a SKILL.md or an archive, or refuse them all."""
    if len(data) > archives.MAX_UPLOAD_BYTES:
        raise archives.TOO_LARGE.again()
    if not archives.is_archive(data):
        if not file_name.lower().endswith((".md", ".markdown", ".txt")):
            raise RefusalError("unknown_format", "Upload a SKILL.md, or a zip or tar.gz with one.")
        return [Bundle(_manifest(PurePosixPath(FILE_NAME), data), [])]
    members = archives.unpack(data)
    mains = {path.parent: path for path in members if path.name.lower() == FILE_NAME.lower()}
    # A SKILL.md inside a skill, such as an example, is only one of its files.
    outermost = [mains[at] for at in sorted(mains) if mains.keys().isdisjoint(at.parents)]
    if not outermost:
        sentence = "The archive has no SKILL.md. If it holds other archives, upload those."
        raise RefusalError("no_skill", sentence)
    if len(outermost) > MAX_SKILLS:
        raise RefusalError("too_large", f"The archive has over {MAX_SKILLS} skills.")
    inside: dict[PurePosixPath, dict[PurePosixPath, Member]] = {m.parent: {} for m in outermost}
    for path, member in members.items():
        for folder in inside.keys() & path.parents:
            inside[folder][path] = member
    bundles = [_bundle(main, inside[main.parent]) for main in outermost]
    names = [each.manifest.name for each in bundles]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise RefusalError("invalid_skill", f"Two skills in the archive are named “{twice}”.")
    return bundles


def packed(skill: Skill, *, folder: str = "") -> bytes:
    """Return a zip of its files. It is not compressed, which would take longer than sending it."""
    main = SkillFile(path=FILE_NAME, content=skill.text.encode())
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for file in [main, *files_of(skill)]:
            info = zipfile.ZipInfo(str(PurePosixPath(folder, file.path)))
            info.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(info, file.content)
    return buffer.getvalue()


def _bundle(main: PurePosixPath, members: dict[PurePosixPath, Member]) -> Bundle:
    files = []
    for path, (content, executable) in members.items():
        if content is None:
            sentence = f"{path} is a link or a special file. Put the file itself in its place."
            raise RefusalError("unsafe_path", sentence)
        if clash := members.keys() & path.parents:
            raise RefusalError("unsafe_path", f"{clash.pop()} is both a file and a folder.")
        if is_script := content.startswith(b"#!") or path.suffix == ".sh":
            content = content if b"\0" in content else content.replace(b"\r\n", b"\n")
        if path.parent != main.parent or path.name.lower() != main.name.lower():
            relative = str(path.relative_to(main.parent))
            files.append(
                SkillFile(path=relative, content=content, executable=executable or is_script)
            )
    return Bundle(_manifest(main, members[main].content or b""), files)


def _manifest(path: PurePosixPath, data: bytes) -> Manifest:
    try:
        return manifest.read(manifest.decode(data), folder=path.parent.name)
    except RefusalError as refusal:
        raise RefusalError(refusal.code, f"{path}: {refusal.message}") from None
