"""Finds files by name and lines by content, with ripgrep."""

import sys
from pathlib import Path
from subprocess import PIPE, Popen

from sandboxes.supervisor.protocol import WORKSPACE, Found, RefusedError
from sandboxes.supervisor.reading import require_regular

RIPGREP = [f"{sys.prefix}/bin/rg", "--hidden", "--no-require-git", "--no-messages", "--sort=path"]
LINES = ["--line-number", "--with-filename", "--crlf", "--max-columns=300", "--max-columns-preview"]
SKIPPED = [f"--glob=!{name}" for name in (".git", "node_modules", ".venv", "__pycache__")]
MAX_RESULTS = 500


def search(path: str, glob: str, pattern: str | None, room: int) -> Found:
    folder, names = Path(path), []
    if not folder.is_dir():
        require_regular(path)
        folder, names = folder.parent, [folder.name]
    # Ripgrep matches a glob against paths from its working folder.
    glob = glob.removeprefix(f"{WORKSPACE}/").removeprefix("./")
    prefix = "" if folder == Path() else f"{str(folder).rstrip('/')}/"
    mode = ["--files"] if pattern is None else [*LINES, f"--regexp={pattern}"]
    argv = [*RIPGREP, *mode, *([f"--glob={glob}"] if glob else []), *SKIPPED, "--", *names]
    found = Found(lines=[], more=False)
    with Popen(argv, cwd=folder, stdout=PIPE, stderr=PIPE) as ripgrep:
        for raw in ripgrep.stdout or ():
            line = prefix + raw.rstrip(b"\r\n").decode(errors="replace")
            room -= len(line) + 1
            if room < 0 or len(found["lines"]) == MAX_RESULTS:
                found["more"] = True
                ripgrep.kill()
                break
            found["lines"].append(line)
        complaint = ripgrep.communicate()[1].decode(errors="replace").strip()
    # Ripgrep also complains when a glob leaves it no file to search, which is merely no match.
    if complaint and not found["lines"] and "No files were searched" not in complaint:
        advice = r"To match a special character such as ( or [ itself, put \ before it."
        raise RefusedError(f"{complaint.removeprefix('rg: ')}\n{advice}")
    return found
