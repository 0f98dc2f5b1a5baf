"""Describes the difference between two trees, in brief or a page at a time."""

from typing import NamedTuple

from sandboxes.recorder import git
from sandboxes.recorder.git import ABSENT, File
from sandboxes.recorder.shapes import FileDiff, Summary, Verb
from sandboxes.recorder.snapshots import MAX_FILE_BYTES, is_stand_in
from sandboxes.recorder.turns import Turn

NAMED_IN_SUMMARY = 5
PAGE_FILES, PAGE_CHARACTERS = 50, 300_000
FILE_LINES, FILE_CHARACTERS = 2000, 100_000
VERBS: dict[str, Verb] = {"A": "added", "D": "deleted", "R": "renamed"}
MODES = {git.PLAIN: "a plain file", git.EXECUTABLE: "executable", git.LINK: "a symbolic link"}
UNKEPT = f"Over {MAX_FILE_BYTES >> 20} MB or unreadable, so its content was not kept."
CUT = "Only the start of this diff is shown."


class Row(NamedTuple):
    old_path: str
    path: str
    verb: Verb
    before: File
    after: File
    lines: tuple[int, int] | None  # Added and removed, unless it is binary.


def summary(turn: Turn) -> Summary:
    rows = _rows(*turn.trees)
    return {
        "trees": turn.trees,
        "tangled": turn.tangled,
        "files": len(rows),
        "added": sum(row.lines[0] for row in rows if row.lines),
        "removed": sum(row.lines[1] for row in rows if row.lines),
        "paths": [row.path for row in rows[:NAMED_IN_SUMMARY]],
    }


def page(trees: list[str], offset: int) -> list[FileDiff]:
    files, room = [], PAGE_CHARACTERS
    for row in _rows(*trees)[offset : offset + PAGE_FILES]:
        files.append(_described(row))
        if (room := room - len(files[-1]["patch"])) <= 0:
            break
    return files


def _rows(before: str, after: str) -> list[Row]:
    if before == after:
        return []
    listed = git.run("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", before, after)
    fields, rows, counts = iter(git.split(listed)), [], []
    for field in fields:
        if field.startswith(":"):
            old_mode, mode, old_blob, blob, status = field[1:].split()
            verb, old_path = VERBS.get(status[0], "modified"), next(fields)
            path = next(fields) if verb == "renamed" else old_path
            rows.append((old_path, path, verb, File(old_mode, old_blob), File(mode, blob)))
        else:
            added, removed, path = field.split("\t", 2)
            counts.append(None if added == "-" else (int(added), int(removed)))
            if not path:  # The two paths of a rename follow.
                next(fields), next(fields)
    return [Row(*row, lines) for row, lines in zip(rows, counts, strict=True)]


def _described(row: Row) -> FileDiff:
    whole = _hunks(row) if row.lines and any(row.lines) else ""
    patch = "\n".join(whole[:FILE_CHARACTERS].split("\n")[:FILE_LINES])
    notes = [_mode_change(row), CUT if patch != whole else ""]
    if is_stand_in(row.before) or is_stand_in(row.after):
        notes = [UNKEPT]
    added, removed = row.lines or (0, 0)
    return {
        "path": row.path,
        "old_path": row.old_path,
        "verb": row.verb,
        "binary": row.lines is None,
        "added": added,
        "removed": removed,
        "patch": patch,
        "note": " ".join(filter(None, notes)),
    }


def _hunks(row: Row) -> str:
    blobs = [git.EMPTY if file == ABSENT else file.blob for file in (row.before, row.after)]
    _, marker, hunks = git.run("diff", "--no-ext-diff", "--no-textconv", *blobs).partition(b"\n@@")
    return (marker[1:] + hunks[: 4 * FILE_CHARACTERS]).decode(errors="replace")


def _mode_change(row: Row) -> str:
    if row.after == ABSENT or row.before.mode == row.after.mode:
        return ""
    if row.before == ABSENT:
        return "" if row.after.mode == git.PLAIN else f"It is {MODES[row.after.mode]}."
    return f"It was {MODES[row.before.mode]}, and is now {MODES[row.after.mode]}."
