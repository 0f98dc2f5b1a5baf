"""Says what kind of artifact some files make, from their names."""

from collections.abc import Collection
from pathlib import PurePosixPath

from conversations.details import ArtifactKind

HOME_PAGE = "index.html"
SUFFIXES: dict[ArtifactKind, str] = {
    "document": "pdf docx doc odt pptx md markdown txt rst tex rtf epub",
    "site": "html htm",
    "image": "png jpg jpeg gif webp avif svg",
    "video": "mp4 webm mov",
    "data": "csv tsv xlsx xlsm xls ods json jsonl xml yaml yml parquet sqlite zip gz mp3 wav",
}
KINDS = {f".{suffix}": kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes.split()}


def kind_of(paths: Collection[str]) -> ArtifactKind:
    if HOME_PAGE in paths:
        return "site"
    kinds = {KINDS.get(PurePosixPath(path).suffix.lower(), "code") for path in paths}
    if len(kinds) == 1:
        return kinds.pop()
    return "code" if "code" in kinds else "document"
