"""The language in which a test tells the model what to do."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict
from uuid import uuid4

Json = dict[str, Any]
Failure = Literal[
    429, 500, 529, "quota", "overflow", "cut", "drop", "error_in_stream", "hang", "stall"
]
Quirk = Literal["same_index", "no_ids", "no_usage", "cumulative_usage", "no_finish_reason", "crlf"]

_SCRIPT = re.compile(r"SCRIPT ([0-9a-f]{8}) (?=\[)")


class Call(TypedDict):
    name: str
    args: Json | str  # A string is sent as it is, so it need not be JSON.


class Step(TypedDict, total=False):
    think: str
    text: str | list[str]  # A list gives the exact pieces in which it streams.
    words: int  # Then this many numbered words, one a piece: see `words`.
    calls: list[Call]
    delay: float  # Seconds between pieces.
    gate: str  # Hold halfway until the test calls `open_gate` with this name.
    stop: Literal["length", "window", "refusal"]  # End for this reason.
    cached: int  # Report this many input tokens as read from the cache.
    quirks: list[Quirk]
    # "hang" is silent from the start. Halfway, "cut" ends the body, "drop" loses the connection,
    # "stall" goes silent and "error_in_stream" reports an error. The rest are HTTP errors.
    fail: Failure
    times: int  # How often it fails before it plays; once unless given.
    retry_after: float


def script(*steps: Step | str) -> str:
    """Return text that makes the model play `steps`. A string is a step that says it."""
    return f"SCRIPT {uuid4().hex[:8]} {json.dumps([as_step(step) for step in steps])}"


def call(name: str, /, **args: Any) -> Call:
    return {"name": name, "args": args}


def words(count: int) -> str:
    """Return the text that the step `{"words": count}` streams."""
    return " ".join(f"w{number}" for number in range(count))


def as_step(step: Step | str) -> Step:
    if isinstance(step, str):
        return {"text": step}
    if unknown := step.keys() - Step.__annotations__.keys():
        raise ValueError(f"A step has no {', '.join(sorted(unknown))}.")
    return step


def next_step(turns: list[tuple[str, str]]) -> tuple[str, Step]:
    """Return a name for the step that follows these (role, text) turns, and that step."""
    played = 0
    for role, text in reversed(turns):
        played += role == "assistant"
        if role == "user" and (found := list(_SCRIPT.finditer(text))):
            try:
                steps, _ = json.JSONDecoder().raw_decode(text, found[-1].end())
            except ValueError:  # Quoted or shortened, so no longer an order.
                continue
            return f"{found[-1][1]}.{played}", steps[played] if played < len(steps) else {}
    return "", {}


@dataclass
class Reply:
    """A step spelled out, for any protocol to put on the wire."""

    step: Step
    model: str
    input_tokens: int
    id: str = field(default_factory=lambda: uuid4().hex[:16])

    @property
    def thoughts(self) -> list[str]:
        return pieces(self.step.get("think", ""))

    @property
    def texts(self) -> list[str]:
        text = self.step.get("text", "" if self.step.keys() & {"words", "calls"} else "ok")
        said = text if isinstance(text, list) else pieces(text)
        numbered = words(self.step.get("words", 0))
        return said + pieces(f" {numbered}" if said and numbered else numbered)

    @property
    def calls(self) -> list[tuple[str, str, str]]:
        """The id, name and arguments of each call."""
        return [
            (f"call_{self.id}_{number}", call["name"], _arguments(call["args"]))
            for number, call in enumerate(self.step.get("calls", []))
        ]

    @property
    def output_tokens(self) -> int:
        return len(self.thoughts) + len(self.texts) + sum(len(call[2]) for call in self.calls) // 4

    def has(self, quirk: Quirk) -> bool:
        return quirk in self.step.get("quirks", [])


def pieces(text: str) -> list[str]:
    """Split text before each word, as a tokenizer might."""
    return re.findall(r"\s*\S+|\s+", text)


def _arguments(args: Json | str) -> str:
    return args if isinstance(args, str) else json.dumps(args, ensure_ascii=False)
