"""Who has control of the screen: the agent, or one person."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

from sandboxes.supervisor.protocol import RefusedError

ABSENT_SECONDS, IDLE_SECONDS = 60, 15 * 60


class Person(TypedDict):
    id: str
    name: str


class TakenError(RefusedError):
    """Another person has control."""


class Control:
    def __init__(self) -> None:
        self.person: Person | None = None
        self.free, self.taken = asyncio.Event(), asyncio.Event()
        self.viewers = Counter[str]()
        self._seen = self._touched = 0.0
        self.free.set()

    def take(self, person: Person) -> None:
        self._refuse_others(person)
        self.person = person
        self._seen = self._touched = time.monotonic()
        self.free.clear()
        self.taken.set()

    def hand_back(self, person: Person) -> None:
        self._refuse_others(person)
        self.person = None
        self.taken.clear()
        self.free.set()

    def admits(self, person: Person) -> bool:
        """Say whether this person's input may reach the screen, which counts as using it."""
        if held := self.is_held_by(person):
            self._touched = time.monotonic()
        return held

    def is_held_by(self, person: Person) -> bool:
        return self.person is not None and self.person["id"] == person["id"]

    @contextmanager
    def viewing(self, person: Person) -> Iterator[None]:
        self.viewers.update([person["id"]])
        try:
            yield
        finally:
            self.viewers -= Counter([person["id"]])

    def lapse(self, now: float) -> None:
        """Hand back for someone who has closed their tab, or walked away from it."""
        if self.person:
            if self.viewers[self.person["id"]]:
                self._seen = now
            if now > min(self._seen + ABSENT_SECONDS, self._touched + IDLE_SECONDS):
                self.hand_back(self.person)

    def _refuse_others(self, person: Person) -> None:
        if self.person and self.person["id"] != person["id"]:
            raise TakenError(f"{self.person['name']} has control. Ask them to hand it back.")
