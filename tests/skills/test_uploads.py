"""What an upload may look like, and why one is refused."""

import re
import stat
import tarfile
import zipfile

import pytest
from django.conf import settings

from agents.skills import archives
from agents.skills.bundles import bundles_in
from core.errors import RefusalError
from tests.skills.samples import skill_md, tarred, zipped
from workspaces.skills import manifest

GOOD = {"greet/SKILL.md": skill_md()}


def found(data, name="upload"):
    return {
        read.name: {file.path: (file.content, file.executable) for file in files}
        for read, files in bundles_in(data, name)
    }


def test_archives_are_taken_as_people_make_them():
    from_windows = "\ufeff" + skill_md("Greet_All").replace("\n", "\r\n")
    files = {
        "repo-main/README.md": "Not in a skill.",
        "repo-main/skills/a/SKILL.md": from_windows,
        "repo-main\\skills\\a\\scripts\\go.sh": "echo hi\r\n",
        "repo-main/skills/a/example/SKILL.md": "Only an example.",
        "repo-main/skills/a/.DS_Store": "",
        "__MACOSX/repo-main/skills/a/._SKILL.md": "\0",
        "repo-main/skills/nameless/skill.md": "---\ndescription: Use when: asked\n---",
    }
    assert found(zipped(files)) == {
        "greet-all": {
            "scripts/go.sh": (b"echo hi\n", True),
            "example/SKILL.md": (b"Only an example.", False),
        },
        "nameless": {},
    }
    linked_outside = {"./a/SKILL.md": skill_md(), "./a/报告": "x", "./link": tarfile.SYMTYPE}
    assert found(tarred(linked_outside)) == {"greet": {"报告": (b"x", False)}}
    assert found(zipped({"SKILL.md": skill_md()})) == {"greet": {}}
    assert found(skill_md().encode("utf-16"), "SKILL.md") == {"greet": {}}


def test_a_bad_upload_is_refused_with_its_cause(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1 << 20)
    monkeypatch.setattr(archives, "MAX_ENTRIES", 10)
    link = zipfile.ZipInfo("greet/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    bomb, many = {"greet/big": "0" * (2 << 20)}, {f"greet/{n}": "" for n in range(11)}
    understated = zipped(GOOD | bomb).replace((2 << 20).to_bytes(4, "little"), b"\1\0\0\0")
    causes = [
        *((pack(GOOD | bomb), "unpacks to over") for pack in (zipped, tarred)),
        *((pack(GOOD | many), "files and folders") for pack in (zipped, tarred)),
        *((pack(GOOD)[:60], "damaged") for pack in (zipped, tarred)),
        *((zipped(GOOD | {name: ""}), "leads outside") for name in ("a/../../b", "/b", "C:\\b")),
        (zipped(GOOD | {"a/" * 30 + "b": ""}), "folders deep"),
        (understated, "damaged"),
        (zipped(GOOD | {link: "elsewhere"}), "greet/link is a link"),
        (tarred(GOOD | {"greet/link": tarfile.LNKTYPE}), "greet/link is a link"),
        (zipped(GOOD | {"greet/a": "", "greet/a/b": ""}), "both a file and a folder"),
        (zipped(GOOD, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"README.md": "Hello"}), "no SKILL.md"),
        (zipped(GOOD | {"again/SKILL.md": skill_md()}), "Two skills"),
        (zipped(GOOD | {"b/SKILL.md": "# Hello"}), "b/SKILL.md: It must begin with front matter"),
        (b"---\nname: a\n---\n", "needs a `description`"),
        (b"---\nname: a\ndescription: 'open\n---\n", "not valid YAML.*line 4"),
        (b"---\nname: a\ndescription:\n  - a list\n---\n", "as plain text"),
        (b'---\nname: a\ndescription: "\\UFFFFFFFF"\n---', "forbidden character"),
        (skill_md(more=f"metadata: {'[' * 9000}\n").encode(), "brackets"),
        (skill_md("../a").encode(), "cannot be a skill's name"),
        (skill_md("Compact").encode(), "/compact is a command"),
        (skill_md("caf\xe9").encode("latin-1"), "not UTF-8"),
    ]
    for data, cause in causes:
        with pytest.raises(RefusalError, match=cause):
            bundles_in(data, "SKILL.md")


def test_every_command_of_the_composer_is_a_reserved_name():
    files = (settings.ROOT / "web/src/chat/slash").glob("*.ts")
    lines = re.findall(r"^  (?:name|aliases): .*", "".join(f.read_text() for f in files), re.M)
    names = set(re.findall(r'"([\w-]+)"', "".join(lines)))
    assert {"help", "skills", "upload"} <= names <= manifest.COMMANDS
