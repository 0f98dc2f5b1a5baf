"""What the REST API for a sandbox's files takes and gives."""

import re
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any, Literal

from rest_framework import serializers
from typing_extensions import TypedDict

from artifacts.names import showable
from core.text import storable
from sandboxes.supervisor.protocol import WORKSPACE, FileInfo

MAX_UPLOAD_BYTES = 1024**3
MAX_NAME_BYTES = 255
LAST_MOMENT = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


class SandboxFile(TypedDict):
    """`version` changes when the file does. A pipe or a broken link is of the kind `other`."""

    path: str
    name: str
    kind: Literal["file", "folder", "other"]
    size: int
    modified: datetime
    version: str


class SandboxFolder(TypedDict):
    """`more` says that the folder holds more than can be listed."""

    files: list[SandboxFile]
    more: bool


class Received(TypedDict):
    size: int


def file_shape(info: FileInfo) -> SandboxFile:
    path = storable(info["path"])
    return SandboxFile(
        path=path,
        name=PurePosixPath(path).name,
        kind=info["kind"] if path == info["path"] else "other",  # JSON cannot name it.
        size=info["size"],
        modified=datetime.fromtimestamp(min(max(info["modified"], 0), LAST_MOMENT), UTC),
        version=info["version"],
    )


class PathField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        hint = f"Relative to {WORKSPACE}."
        super().__init__(max_length=4096, trim_whitespace=False, help_text=hint, **options)

    def to_internal_value(self, data: Any) -> str:
        path = PurePosixPath(WORKSPACE, super().to_internal_value(data))
        if ".." in path.parts or not path.is_relative_to(WORKSPACE):
            raise serializers.ValidationError(f"It must be inside {WORKSPACE}, with no `..`.")
        return str(path.relative_to(WORKSPACE))


class FolderQuerySerializer(serializers.Serializer[None]):
    path = PathField(default="", allow_blank=True)


class FileQuerySerializer(serializers.Serializer[None]):
    path = PathField()


class ContentQuerySerializer(FileQuerySerializer):
    inline = serializers.BooleanField(default=False, help_text="To show it, rather than save it.")


class SaveTextSerializer(FileQuerySerializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)
    version = serializers.CharField()


class PartQuerySerializer(serializers.Serializer[None]):
    offset = serializers.IntegerField(min_value=0)


class FinishUploadSerializer(serializers.Serializer[None]):
    folder = PathField(default="", allow_blank=True)
    name = serializers.CharField(max_length=1000)
    size = serializers.IntegerField(min_value=0, max_value=MAX_UPLOAD_BYTES)
    replace = serializers.BooleanField(default=False, help_text="Or a taken name gets a number.")

    def validate_name(self, name: str) -> str:
        """Keep the last part, without control characters, and its ending if it is too long."""
        name = showable(re.split(r"[/\\]", name)[-1])
        suffix = PurePosixPath(name).suffix[:16]
        if len(name.encode()) > MAX_NAME_BYTES:
            stem = name.encode()[: MAX_NAME_BYTES - len(suffix.encode())]
            return stem.decode(errors="ignore") + suffix
        return name if name.strip(".") else "file"
