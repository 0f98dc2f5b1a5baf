"""Where a local model's weights come from: a repo on the model hub, or a path on the server."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath

from core.errors import RefusalError

HUB_PAGE = re.compile(r"^(https?://)?(huggingface\.co|hf\.co)/")
IN_REPO = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(/(blob|resolve|tree)/main)?(/(?P<file>.+))?")
PART = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)")
BALANCED = "q4_k_m"  # The usual compromise between size and quality.


@dataclass(frozen=True, slots=True)
class Suggestion:
    label: str
    repo: str
    file: str
    bytes: int
    licence: str


# docs/models.md gives the reasons for this choice.
SUGGESTION = Suggestion(
    label="Qwen3.5 4B",
    repo="unsloth/Qwen3.5-4B-GGUF",
    file="Qwen3.5-4B-Q4_K_M.gguf",
    bytes=2_740_937_888,
    licence="Apache 2.0",
)


def locate(source: str) -> tuple[str, str]:
    """Return the repo and file that an admin means. A path has no repo; a bare repo, no file."""
    if not source:
        return SUGGESTION.repo, SUGGESTION.file
    if source.startswith(("/", "~")):
        return "", str(_on_server(source))
    found = IN_REPO.fullmatch(HUB_PAGE.sub("", source).partition("?")[0].rstrip("/"))
    if not found or len(found["repo"]) > 200 or ".." in source or "//" in found[0]:
        message = "Give a repo on the model hub, as owner/name, or a full path on the server."
        raise RefusalError("invalid_source", message)
    if found["file"] and not found["file"].endswith(".gguf"):
        raise RefusalError("invalid_source", "llama.cpp runs files whose names end in .gguf.")
    return found["repo"], found["file"] or ""


def pick_file(names: Iterable[str], place: str) -> str:
    """Return the one model among the files of a repo or a folder."""
    # An mmproj file is a vision adapter, and a split model is opened by its first part.
    models = sorted({parts(n)[0] for n in names if n.endswith(".gguf") and "mmproj" not in n})
    balanced = [name for name in models if BALANCED in name.lower()]
    if not models:
        message = f"{place} has no .gguf file. llama.cpp needs a model in the GGUF format."
        raise RefusalError("invalid_source", message)
    if len(balanced or models) > 1:
        message = (
            f"{place} has several models. Name one, such as {place}/{(balanced or models)[0]}."
        )
        raise RefusalError("invalid_source", message)
    return (balanced or models)[0]


def parts(file: str) -> list[str]:
    """Return every file of a model, which is one unless it was split."""
    if not (split := PART.search(file)):
        return [file]
    return [PART.sub(f"-{n + 1:05}-of-{split[2]}", file) for n in range(max(int(split[2]), 1))]


def model_name(file: str) -> str:
    return PurePath(PART.sub("", file)).stem[:200]


def model_label(repo: str, file: str) -> str:
    if (repo, file) == (SUGGESTION.repo, SUGGESTION.file):
        return SUGGESTION.label
    return model_name(file) or repo


def _on_server(source: str) -> Path:
    try:
        path = Path(source).expanduser()
        if path.is_dir():
            path /= pick_file((child.name for child in path.iterdir()), str(path))
        if path.is_file():
            with path.open("rb") as file:
                if file.read(4) == b"GGUF":
                    return path
        problem = "is not a GGUF model" if path.exists() else "does not exist on the server"
    except (OSError, RuntimeError):
        problem = "cannot be read by the user that runs CubePlex"
    raise RefusalError("invalid_source", f"{source} {problem}.")
