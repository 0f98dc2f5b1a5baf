"""Puts approvals and questions to the person at the terminal, wherever input and output go."""

import termios
from pathlib import Path
from typing import BinaryIO

from automations.narration import Json
from cubeplex.ask.screen import harmless

TERMINAL = Path("/dev/tty")
DECISIONS: dict[str, Json] = {
    "y": {"decision": "approve"},
    "s": {"decision": "approve", "similar": True},
}


def answer_to(card: Json) -> Json | None:
    """Return the body of the person's answer, or None if nobody is there to give one."""
    try:
        with TERMINAL.open("r+b", buffering=0) as terminal:
            termios.tcflush(terminal, termios.TCIFLUSH)  # What was typed ahead approves nothing.
            if card["kind"] == "approval":
                return _approval(terminal, card)
            return _questions(terminal, card["questions"])
    except (OSError, EOFError):
        return None


def _approval(terminal: BinaryIO, card: Json) -> Json:
    who = card["subagent"]["name"] if card["subagent"] else "The agent"
    parts = [card["target"], card["arguments"], card["diff"], card["risk"]]
    lines = [f"  | {line}" for part in parts if part for line in part.rstrip("\n").split("\n")]
    _show(terminal, "\n".join([f"\n{who} needs approval: {card['action']}", *lines, ""]))
    while True:
        choice = _ask(terminal, "Approve? [y]es, [s]imilar ones too, [n]o: ").lower()
        if choice in ("y", "yes", "s", "similar"):
            return DECISIONS[choice[0]]
        if choice in ("n", "no"):
            return {"decision": "deny", "reason": _ask(terminal, "Why not? (optional) ")}


def _questions(terminal: BinaryIO, questions: list[Json]) -> Json:
    answers = []
    for question in questions:
        options = {str(number): option for number, option in enumerate(question["options"], 1)}
        listed = "".join(f"  {number}. {option}\n" for number, option in options.items())
        _show(terminal, f"\n{question['question']}\n{listed}")
        how = "Numbers or your own words" if question["multiple"] else "A number or your own words"
        if not (
            typed := _ask(terminal, f"{how if options else 'Your answer'} (Enter dismisses): ")
        ):
            return {"decision": "deny"}
        picks = typed.replace(",", " ").split() if question["multiple"] else [typed]
        are_options = picks and all(pick in options for pick in picks)
        answers.append([options[pick] for pick in dict.fromkeys(picks)] if are_options else [typed])
    return {"answers": answers}


def _show(terminal: BinaryIO, text: str) -> None:
    data = harmless(text).encode()
    while data:
        data = data[terminal.write(data) :]


def _ask(terminal: BinaryIO, prompt: str) -> str:
    _show(terminal, prompt)
    if not (line := terminal.readline()):
        raise EOFError
    return line.decode(errors="replace").strip()
