"""What a feature adds to the agent's instructions and tools, where it is set up."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from providers.exchange import ToolSpec


@dataclass(frozen=True, slots=True)
class Setting:
    """All that an offer may depend on. It names no person and no time, so prompts stay cached."""

    workspace: UUID
    revision: UUID  # Stands for what is set up there: see `workspaces.revisions`.
    window: int
    read_only: bool
    sandbox: bool
    subagent: bool = False
    checkout: bool = False  # It works on a branch of its own.

    @property
    def pushes(self) -> bool:
        return self.checkout and self.sandbox and not (self.read_only or self.subagent)


@dataclass(frozen=True, slots=True)
class Offer:
    instructions: str = ""
    tools: Sequence[ToolSpec] = ()
