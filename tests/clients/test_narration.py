"""A run's text is told once and in order, whatever happens to its events."""

from automations.narration import Break, Narration


def reply(number, status, text=""):
    entry = {"run": "r", "kind": "reply", "number": number, "status": status, "text": text}
    return {"type": "change", "entries": [entry | {"blocks": [{"type": "text", "text": text}]}]}


def delta(entry, offset, text, kind="text"):
    return {
        "type": "delta",
        "entry": entry,
        "block": 0,
        "kind": kind,
        "offset": offset,
        "text": text,
    }


def told(*events):
    narration = Narration("r")
    return [piece for event in events for piece in narration.take(event)]


def test_repeated_and_lost_deltas_change_nothing():
    assert told(
        *(reply(2, "streaming", "a🙂"), delta(2, 0, "a🙂b"), delta(2, 3, "b"), delta(2, 5, "d")),
        *(delta(9, 0, "a summary"), delta(2, 4, "hm", "thinking")),
        *(reply(2, "done", "a🙂bcd"), reply(2, "done", "a🙂bcd"), delta(2, 6, "late")),
        *(reply(4, "done"), reply(6, "failed", "never told"), reply(7, "done", "End")),
    ) == ["a🙂", "b", "cd", "\n\nEnd"]


def test_a_retry_goes_on_from_what_was_told_or_says_that_it_cannot():
    cut = [reply(2, "streaming", "One two"), reply(2, "failed", "One two"), reply(3, "streaming")]
    assert told(*cut, delta(3, 0, "One"), delta(3, 3, " two three")) == ["One two", " three"]
    assert told(*cut, delta(3, 0, "One, 2")) == ["One two", Break.RESTART, "\n\nOne, 2"]
    assert told(*cut, reply(3, "done", "One")) == ["One two", Break.RESTART, "\n\nOne"]
