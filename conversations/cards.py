"""Opens cards, and lets the run go on once they are closed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from conversations import folder, milestones, workers
from conversations.changes import Change
from conversations.models import Card, Entry, Run
from conversations.state import open_cards
from conversations.statuses import CardKind, CardStatus, EntryStatus, RunStatus
from core.errors import RefusalError
from workspaces.models import User


def open_card(
    change: Change,
    run: Run,
    call: Entry,
    kind: CardKind,
    content: dict[str, Any],
    likeness: str = "",
) -> None:
    """Hold the call for a person's answer. The run gives up its worker until all are answered."""
    Card.objects.create(run=run, entry=call, kind=kind, content=content, likeness=likeness)
    change.update(call, status=EntryStatus.WAITING)
    if run.status != RunStatus.WAITING:
        folder.give_up(change, run)
        change.move(run, RunStatus.WAITING, lease_until=None, crashes=0)
        milestones.reach(change, "run.waiting", run={"id": change.turn.pk, "error": None})


def close_card(change: Change, card: Card, status: CardStatus, user: User | None) -> None:
    change.update(card, status=status, answered_by=user, answered_at=timezone.now())


@contextmanager
def answering(change: Change, card: Card) -> Iterator[Run]:
    """Refuse if the card is closed: the first answer wins. Then wake the run if it can go."""
    if card.status != CardStatus.OPEN or (run := change.run) is None:
        raise RefusalError("card_closed", f"This card was already {card.status}.", status=409)
    yield run
    if not open_cards(run):
        change.move(run, RunStatus.QUEUED)
        change.afterwards(workers.wake, run.pk)
