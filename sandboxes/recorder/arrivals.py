"""Finds files that look new in a stretch but are not, and that Undo must therefore not delete."""

import subprocess

from sandboxes.recorder import git
from sandboxes.recorder.git import ABSENT, Changes, File
from sandboxes.supervisor.protocol import WORKSPACE

RULES = ".gitignore"
BEGAN = git.REPOSITORY / "began"  # Touched as a stretch begins; one turn writes at a time.


def begin(stretch: str) -> None:
    """Note the time, unless another writer has already begun the stretch of this name."""
    if not (stretch and BEGAN.exists() and BEGAN.read_text() == stretch):
        BEGAN.write_text(stretch)
        BEGAN.touch()


def own_changes(before: str, after: str) -> Changes:
    changes = git.changes(before, after)
    new = [path for path, (was, _) in changes.items() if was == ABSENT]
    old = _moved_in(new, before, after) if new else set()
    if any(map(_is_rules, changes)):
        old |= _ignored_until_now(new, before)
    return {path: sides for path, sides in changes.items() if path not in old}


def _moved_in(new: list[str], before: str, after: str) -> set[str]:
    """Return those made before the stretch, unless they were renamed from a file that it saw."""
    # Python cannot read a file's time of birth. It is 0 where the file system keeps none.
    command = ["xargs", "-0", "stat", "--printf=%.9W %n\\0", "--"]
    listed = subprocess.run(command, input=git.join(new), cwd=WORKSPACE, capture_output=True)
    began = BEGAN.stat().st_mtime_ns
    births = (row.split(" ", 1) for row in git.split(listed.stdout))
    if not (old := {path for born, path in births if 0 < int(born.replace(".", "")) < began}):
        return old
    added = ["diff-tree", "-r", "-z", "-M", "--diff-filter=A", "--name-only", before, after]
    return old.intersection(git.split(git.run(*added)))


def _ignored_until_now(new: list[str], before: str) -> set[str]:
    folder = git.scratch()
    for row in git.split(git.run("ls-tree", "-r", "-z", before)):
        facts, path = row.split("\t", 1)
        if _is_rules(path):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(git.content(File(git.PLAIN, facts.split()[2])))
    check = git.start("check-ignore", "--no-index", "-z", "--stdin", GIT_WORK_TREE=str(folder))
    ignored = git.output(check, git.join(f"./{path}" for path in new), most=1)
    return {path.removeprefix("./") for path in git.split(ignored)}


def _is_rules(path: str) -> bool:
    return path.rpartition("/")[2] == RULES
