"""What a trace is made of."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from agents.traces import figures
from conversations.details import Failure
from conversations.models import Run
from providers.exchange import Tokens


class Kind(StrEnum):
    QUEUE = "queue"
    MODEL = "model"
    BACKOFF = "backoff"
    APPROVAL = "approval"
    TOOL = "tool"
    TITLE = "title"
    SUBAGENT = "subagent"


@dataclass(frozen=True, kw_only=True)
class Span:
    kind: Kind
    number: int = 0  # Of its entry, or of the row that it was read from.
    name: str
    summary: str = ""  # One short line.
    status: str = "done"
    start: datetime
    end: datetime  # The time of reading, while it goes on.
    first_token: float | None = None
    usage: Tokens | None = None
    error: Failure | None = None
    facts: dict[str, str] = field(default_factory=dict)
    texts: list[tuple[str, str]] = field(default_factory=list)  # Each with its heading.
    within: UUID | None = None  # The subagent's run that it is part of.

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.number}"

    @property
    def anchor(self) -> str:
        """Unlike its key, this is unique among the spans of subagents too."""
        return f"{self.within}-{self.key}" if self.within else self.key

    @property
    def seconds(self) -> float:
        return max((self.end - self.start).total_seconds(), 0)

    @property
    def duration(self) -> str:
        return figures.duration(self.seconds) if self.seconds else ""

    @property
    def tokens(self) -> str:
        return figures.tokens(self.usage)

    @property
    def cost(self) -> str:
        return figures.cost(self.usage)

    def all_facts(self) -> dict[str, str]:
        facts = {
            "Status": self.status,
            "Started" if self.seconds else "At": figures.moment(self.start),
            "Duration": self.duration,
            "First token": "" if self.first_token is None else figures.duration(self.first_token),
            "Tokens": figures.tokens_in_full(self.usage) if self.usage else "",
            "Cost": self.cost,
        }
        return _filled(facts | self.facts)


@dataclass(frozen=True)
class Trace:
    run: Run
    spans: list[Span]
    end: datetime  # The run's, or the time of reading.

    def since_start(self, at: datetime) -> float:
        return max((at - self.run.created_at).total_seconds(), 0)

    def totals(self) -> dict[str, str]:
        kinds = [span.kind for span in self.spans]
        return _filled(
            {
                "Duration": figures.duration(self.since_start(self.end)),
                "First token": self._first_token(),
                "Model calls": str(kinds.count(Kind.MODEL)),
                "Tool calls": str(kinds.count(Kind.TOOL)),
                "Subagent runs": str(kinds.count(Kind.SUBAGENT) or ""),
                "Tokens": figures.tokens_in_full(self.run.usage),
                "Cost": figures.cost(self.run.usage),
            }
        )

    def facts(self) -> dict[str, str]:
        run = self.run
        return _filled(
            {
                "Started": figures.moment(run.created_at),
                "Person": run.starter.email,
                "Workspace": run.conversation.workspace.name,
                "Model": run.model,
                "Effort": run.effort,
                "Subagent of run": str(run.parent_id or ""),
                "Workers lost": str(run.interruptions or ""),
            }
        )

    def _first_token(self) -> str:
        for span in self.spans:
            if span.first_token is not None and not span.within:
                return figures.duration(self.since_start(span.start) + span.first_token)
        return ""


def _filled(facts: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in facts.items() if value}
