"""Shows a turn as it goes, until it ends."""

import json
from contextlib import suppress

from automations.narration import Break, Json, Narration
from core.errors import RefusalError
from cubeplex.ask.cards import answer_to
from cubeplex.ask.client import Client
from cubeplex.ask.screen import Screen
from cubeplex.ask.sending import Sent

CALL_CHARACTERS = 100


class Follower:
    def __init__(self, client: Client, screen: Screen, sent: Sent) -> None:
        self._client, self._screen, self._sent = client, screen, sent
        self._path = f"conversations/{sent.conversation}/"
        self._narration = Narration(sent.run or "")
        self._shown: set[object] = set()

    def follow(self) -> None:
        """Return once the turn has completed, or raise why it has not."""
        for event in self._client.events(self._sent.conversation, self._sent.seq):
            if event["type"] == "delta":
                for piece in self._narration.take(event):
                    self._tell(piece)
                continue
            self._take_change(event)
            if outcome := self._narration.outcome:
                return self._end(outcome)

    def stop(self) -> None:
        """Stop the turn, or take the message back if it still waits."""
        sent = self._sent
        if not sent.run:
            with suppress(RefusalError):  # It has just been delivered.
                self._client.call("DELETE", f"{self._path}queue/{sent.message}/")
                return
            self._find_run(self._client.get(self._path))
        self._client.post(f"runs/{sent.run}/stop/")

    def _take_change(self, state: Json) -> None:
        entries = state["entries"]
        while state["reset"] and self._lacks(entries, state["queue"]):
            page = self._client.get(f"{self._path}entries/", before=entries[0]["number"])
            entries = page["results"] + entries
        if not self._sent.run:
            self._find_run(state | {"entries": entries})
        for entry in entries:
            for piece in self._narration.take_entry(entry):
                self._tell(piece)
            if entry["kind"] == "tool" and entry["run"] == self._sent.run:
                self._note_once(entry["number"], f"· {_call(entry['blocks'][0])}")
        if (run := state["run"]) and not self._narration.outcome:
            if retry := run["retry"]:
                self._note_once(retry["at"], f"{retry['message']} Trying again.")
            if run["folder"] and not run["folder"]["held"]:
                self._note_once("folder", "Waiting for the project's folder.")
            for card in run["cards"]:
                self._put(card, run["id"])

    def _lacks(self, entries: list[Json], queue: list[Json]) -> bool:
        """Say whether something of the turn may lie before this page."""
        if self._sent.run:
            return self._narration.lacks(entries)
        seen = {row["id"] for row in queue} | {entry["message"] for entry in entries}
        return self._sent.message not in seen and entries[0]["number"] > 1

    def _find_run(self, state: Json) -> None:
        message = self._sent.message
        if runs := [entry["run"] for entry in state["entries"] if entry["message"] == message]:
            self._sent.run = self._narration.run = runs[0]
        elif all(row["id"] != message for row in state["queue"]):
            raise RefusalError("cancelled", "The message was taken out of Up next.")
        elif state["held"] and not state["run"]:
            sentence = f"The message waits in Up next. {state['held']['message']}."
            raise RefusalError("needs_a_person", sentence)
        else:
            self._note_once("queued", "The message waits for the turn that is under way.")

    def _put(self, card: Json, run: str) -> None:
        if card["id"] in self._shown:
            return
        self._shown.add(card["id"])
        # The event may be old: it waited while the person answered another card.
        if all(each["id"] != card["id"] for each in self._client.get(f"runs/{run}/")["cards"]):
            return
        self._screen.end_line()
        if (answer := answer_to(card)) is None:
            need = "an approval" if card["kind"] == "approval" else "an answer"
            sentence = (
                f"The agent needs {need}, and there is no terminal to ask on. Give it in the web "
                f"app, or run: ask --conversation {self._sent.conversation}"
            )
            raise RefusalError("needs_a_person", sentence)
        try:
            self._client.post(f"cards/{card['id']}/answer/", **answer)
        except RefusalError as refusal:
            if refusal.code not in ("card_closed", "not_yours"):
                raise
            self._screen.warn(refusal.message)

    def _tell(self, piece: str | Break) -> None:
        if self._screen.quiet:
            return
        if piece is Break.RESTART:
            self._screen.warn("The reply was cut off, and starts again.")
        else:
            self._screen.say(piece)

    def _note_once(self, key: object, text: str) -> None:
        if key not in self._shown:
            self._shown.add(key)
            self._screen.note(text)

    def _end(self, outcome: Json) -> None:
        if outcome["status"] == "stopped":
            raise RefusalError("stopped", "The turn was stopped.")
        if outcome["error"]:
            raise RefusalError("failed", f"The turn failed. {outcome['error']['message']}")
        if self._screen.quiet:
            self._screen.say(self._narration.final)


def _call(block: Json) -> str:
    """Return the tool's name and its first argument, on one line."""
    first = ""
    with suppress(ValueError, AttributeError, StopIteration):
        first = next(each for each in json.loads(block["text"]).values() if isinstance(each, str))
    line = " ".join(f"{block['name']} {first}".split())
    return line if len(line) <= CALL_CHARACTERS else f"{line[:CALL_CHARACTERS]}…"
