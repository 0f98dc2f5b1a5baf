"""Runs Git on a private repository, which takes no hook, setting or attribute from the folder."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sandboxes.supervisor.protocol import WORKSPACE, RefusedError

STORE = Path("/snapshots")
REPOSITORY = STORE / "git"
SECONDS = 100
PROGRAM = str(Path(sys.executable).with_name("git"))
ENVIRONMENT = {"GIT_DIR": str(REPOSITORY), "GIT_CONFIG_NOSYSTEM": "1", "GIT_WORK_TREE": WORKSPACE}
EMPTY = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
FILES = {
    "HEAD": "ref: refs/heads/none\n",
    "config": "[core]\ncompression = 1\nprotectNTFS = false\n[index]\nskipHash = true\n",
    # These outrank the folder's own attributes, so bytes are kept exactly as they are.
    "info/attributes": "* -text -filter -ident !eol !diff !merge !working-tree-encoding\n"
    "*.[pP][dD][fF] -diff\n",  # Many hold no NUL, so Git would take them for text.
    "info/exclude": "node_modules/\n.venv/\n__pycache__/\n.pytest_cache/\n",
}
NOT_HERE = "That turn changed another folder than the one that this conversation has now."


class File(NamedTuple):
    mode: str
    blob: str


ABSENT = File("000000", "0" * 40)
PLAIN, EXECUTABLE, LINK = "100644", "100755", "120000"
Changes = dict[str, tuple[File, File]]  # By path: what it was, and what it became.


@contextmanager
def opened() -> Iterator[None]:
    """Hold the repository, once the recorder of a host that died has finished with it."""
    with (STORE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for folder in ("objects", "refs", "info", "unkept"):
            (REPOSITORY / folder).mkdir(parents=True, exist_ok=True)
        for name, text in FILES.items():
            (REPOSITORY / name).write_text(text)
        store(b"")
        yield


def start(*words: str, **environment: str) -> subprocess.Popen[bytes]:
    variables = ENVIRONMENT | environment
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [PROGRAM, *words],
        env=variables,
        cwd=variables["GIT_WORK_TREE"],
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
    )


def output(process: subprocess.Popen[bytes], given: bytes = b"", *, most: int = 0) -> bytes:
    """Return what the process prints, unless its exit code is over `most`."""
    with process:
        try:
            printed, complaint = process.communicate(given, timeout=SECONDS)
        finally:
            process.kill()
    if not 0 <= process.returncode <= most:
        raise RefusedError(f"Git failed: {complaint.decode(errors='replace').strip()[-300:]}")
    return printed


def run(*words: str, given: bytes = b"", **environment: str) -> bytes:
    return output(start(*words, **environment), given)


def split(listed: bytes) -> list[str]:
    return os.fsdecode(listed).split("\0")[:-1]


def join(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\0" for line in lines))


def store(content: bytes) -> str:
    return run("hash-object", "-w", "--stdin", given=content).decode().strip()


def content(file: File) -> bytes:
    return run("cat-file", "blob", file.blob)


def place(files: Mapping[str, File], **environment: str) -> None:
    """Put entries into the index."""
    entries = join(f"{file.mode} {file.blob}\t{path}" for path, file in files.items())
    run("update-index", "-z", "--index-info", given=entries, **environment)


def tree_of(files: Mapping[str, File]) -> str:
    index = str(scratch() / "index")
    place(files, GIT_INDEX_FILE=index)
    return run("write-tree", GIT_INDEX_FILE=index).decode().strip()


def changes(before: str, after: str) -> Changes:
    if before == after:
        return {}
    fields = split(run("diff-tree", "-r", "-z", "--no-renames", before, after))
    rows = ((row[1:].split(), path) for row, path in zip(fields[::2], fields[1::2], strict=True))
    return {path: (File(row[0], row[2]), File(row[1], row[3])) for row, path in rows}


def kept(trees: list[str]) -> list[str]:
    if b"missing" in run("cat-file", "--batch-check", given="\n".join(trees).encode()):
        raise RefusedError(NOT_HERE)
    return trees


def scratch() -> Path:
    """Return an empty folder, which lasts until the next is asked for."""
    folder = Path("/tmp/scratch")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder
