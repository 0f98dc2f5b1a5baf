"""Works out what one turn changed, from the stretches during which it held the folder."""

from typing import NamedTuple

from sandboxes.recorder import git
from sandboxes.recorder.arrivals import own_changes
from sandboxes.recorder.git import ABSENT, File
from sandboxes.recorder.shapes import Summary
from sandboxes.supervisor.protocol import RefusedError


class Turn(NamedTuple):
    trees: list[str]
    tangled: list[str]


def joined(earlier: Summary | None, stretch: tuple[str, str]) -> Turn:
    """Add a stretch to the turn's earlier ones, leaving out what others did between them."""
    turn = git.changes(*earlier["trees"]) if earlier else {}
    tangled = set(earlier["tangled"] if earlier else [])
    for path, (found, left) in own_changes(*stretch).items():
        first, last = turn.get(path, (found, found))
        before = first if last == found else _reverted(found, last, first)
        if before is None:
            tangled.add(path)
        turn[path] = (before or first, left)
    turn = {path: sides for path, sides in turn.items() if sides[0] != sides[1]}
    if not turn:
        return Turn([stretch[1], stretch[1]], [])
    trees = [
        git.tree_of({path: sides[side] for path, sides in turn.items() if sides[side] != ABSENT})
        for side in (0, 1)
    ]
    return Turn(trees, sorted(tangled & turn.keys()))


def _reverted(found: File, last: File, first: File) -> File | None:
    """Return `found` without the change from `first` to `last`, if the two can be told apart."""
    if found == first:
        return first
    if ABSENT in (found, last, first):
        return None
    try:
        blob = git.run("merge-file", "--object-id", found.blob, last.blob, first.blob)
    except RefusedError:
        return None
    return File(first.mode if found.mode == last.mode else found.mode, blob.decode().strip())
