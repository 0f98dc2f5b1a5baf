"""Opens approval cards and takes their answers."""

from django.utils import timezone

from conversations import workers
from conversations.changes import Change, changing
from conversations.models import Card, Entry, Run
from conversations.state import open_cards
from conversations.statuses import CardStatus, EntryStatus, RunStatus
from core.errors import RefusalError
from workspaces.models import User


def open_card(
    change: Change, run: Run, call: Entry, content: dict[str, str], likeness: str
) -> None:
    """Hold the call for a person's answer. The run gives up its worker until all are answered."""
    Card.objects.create(run=run, entry=call, content=content, likeness=likeness)
    change.update(call, status=EntryStatus.WAITING)
    if run.status != RunStatus.WAITING:
        change.move(run, RunStatus.WAITING, lease_until=None, crashes=0)


def answer_card(
    *, card: Card, user: User, approve: bool, similar: bool = False, reason: str = ""
) -> Card:
    """Record the answer. The first one wins, and repeating it changes nothing."""
    answer = CardStatus.APPROVED if approve else CardStatus.DENIED
    with changing(card.run.conversation_id) as change:
        card = Card.objects.select_related("entry").get(pk=card.pk)
        if card.status == answer:
            return card
        if card.status != CardStatus.OPEN or (run := change.run) is None:
            raise RefusalError("card_closed", f"This card was already {card.status}.", status=409)
        covered = [card]
        if approve and similar:
            change.update(run, allowed=[*run.allowed, card.likeness])
            covered += [c for c in open_cards(run) if c.likeness == card.likeness and c != card]
        for each in covered:
            change.update(each, status=answer, answered_by=user, answered_at=timezone.now())
            _apply(change, each.entry, approve=approve, reason=reason)
        if not open_cards(run):
            change.move(run, RunStatus.QUEUED)
            change.afterwards(workers.wake, run.pk)
        return card


def _apply(change: Change, call: Entry, *, approve: bool, reason: str) -> None:
    if approve:
        change.update(call, status=EntryStatus.PENDING, details=call.details | {"approved": True})
    else:
        result = [{"type": "result", "text": reason}] if reason else []
        change.settle(call, EntryStatus.DENIED, blocks=call.blocks + result)
