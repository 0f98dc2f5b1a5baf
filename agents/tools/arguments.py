"""What the arguments of all sandbox tools have in common."""

import posixpath
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from sandboxes.supervisor.protocol import HOME, WORKSPACE


class ToolArguments(BaseModel):
    # Ignoring `cwd` or `replace_all` would do something other than the model meant.
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, given: Any) -> Any:
        """Many models write null for an argument that they mean to leave out."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it cannot contain a NUL character")
    return text


def _normalised(path: str) -> str:
    """Give each path one spelling, so that an approval covers exactly what is then changed."""
    if path == "~" or path.startswith("~/"):
        path = HOME + path[1:]
    absolute = "/" + posixpath.normpath(posixpath.join(WORKSPACE, path)).lstrip("/")
    return "." if absolute == WORKSPACE else absolute.removeprefix(f"{WORKSPACE}/")


SystemText = Annotated[str, AfterValidator(_without_nul)]
SandboxPath = Annotated[SystemText, AfterValidator(_normalised)]
