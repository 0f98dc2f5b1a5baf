"""Fetches GGUF files from the model hub into the user's cache, going on from where it was."""

import hashlib
import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from filelock import FileLock
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    disable_progress_bars,
)

from core import home
from core.errors import RefusalError
from providers.local.sources import parts, pick_file

FOLDER = home.CACHE / "models"
Progress = Callable[[int, int], None]  # Bytes done, and in all. It may raise, to cancel.
ADVICE = {
    # The hub answers 401 for a repo that does not exist, so as not to reveal private ones.
    401: "Check the name. A gated model needs HF_TOKEN in the server's environment.",
    403: "It is gated, or blocked on this network. Try another, or a file on the server.",
    404: "Check the name.",
}


def choose_file(repo: str) -> str:
    with _explained(repo):
        return pick_file(hub.list_repo_files(repo), repo)


def download(repo: str, file: str, progress: Progress) -> Path:
    """Return the model's path. One that is here already needs no network."""
    disable_progress_bars()
    names = parts(file)
    urls = {
        FOLDER / repo / name: hub.hf_hub_url(repo, name)
        for name in names
        if not (FOLDER / repo / name).exists()
    }
    with _explained(f"{repo}/{file}"):
        facts = {path: hub.get_hf_file_metadata(url) for path, url in urls.items()}
        total, done = sum(fact.size or 0 for fact in facts.values()), 0
        for path, fact in facts.items():
            _fetch(urls[path], path, fact, lambda size, done=done: progress(done + size, total))
            done += fact.size or 0
    return FOLDER / repo / names[0]


class _Watched(io.BufferedWriter):
    """A file that is appended to, and tells its size as it grows."""

    def __init__(self, path: Path, grown: Callable[[int], None]) -> None:
        super().__init__(io.FileIO(path, "a"))
        self._grown = grown

    def write(self, data: Any) -> int:
        written = super().write(data)
        self._grown(self.tell())
        return written


def _fetch(url: str, path: Path, fact: hub.HfFileMetadata, grown: Callable[..., None]) -> None:
    # `hf_hub_download` would start again from nothing after a restart.
    partial = path.with_name(f"{path.name}.{fact.etag}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):  # Homes share the cache.
        if path.exists():
            return
        with _Watched(partial, grown) as file:
            grown(size := file.tell())
            if (missing := (fact.size or 0) - size) > shutil.disk_usage(path.parent).free:
                message = f"The model needs {missing / 1e9:.1f} GB in {FOLDER}. Free some space."
                raise RefusalError("disk_full", message)
            http_get(
                url, file, resume_size=size, expected_size=fact.size, headers=build_hf_headers()
            )
        _verify(partial, fact.etag or "")
        partial.rename(path)


def _verify(path: Path, etag: str) -> None:
    if len(etag) != 64:  # Only the hub's large files are tagged with their SHA-256.
        return
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != etag:
        path.unlink()
        raise RefusalError("download_failed", "The download arrived damaged. Try again.")


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError:
        raise RefusalError("download_failed", f"{what} is not a name on the model hub.") from None
    except HfHubHTTPError as error:
        status = error.response.status_code
        advice = ADVICE.get(status, "Try again in a moment.")
        message = f"The model hub answered {status} for {what}. {advice}"
        raise RefusalError("download_failed", message) from None
    except httpx2.HTTPError:
        message = "The model hub cannot be reached. Try again, or use a file on the server."
        raise RefusalError("download_failed", message) from None
    except OSError as error:
        raise RefusalError("download_failed", f"The download failed: {error}") from None
