"""Takes people's answers to approvals and questions. Repeating an answer changes nothing."""

from conversations.cards import answering, close_card
from conversations.changes import Change, changing
from conversations.models import Card
from conversations.state import open_cards
from conversations.statuses import CardKind, CardStatus, EntryStatus
from core.errors import RefusalError
from workspaces.models import User

DISMISSED = "Dismissed without an answer. Go on with your best judgement, and say what you assumed."
IN_A_MESSAGE = "Answered in the next message."


def decide(
    *, card: Card, user: User, approve: bool, similar: bool = False, reason: str = ""
) -> Card:
    """Approve or deny a call. Denying a question dismisses it."""
    if card.kind == CardKind.QUESTION:
        if approve:
            raise RefusalError("invalid", "This card asks questions. Send `answers`, or deny it.")
        return _reply(card, user, CardStatus.DISMISSED, f"{DISMISSED}\n{reason}".strip())
    if approve and (owner := card.content.get("owner")) and owner["id"] != str(user.pk):
        sentence = f"This call uses {owner['name']}'s own account, so only they can approve it."
        raise RefusalError("not_yours", sentence, status=403)
    status = CardStatus.APPROVED if approve else CardStatus.DENIED
    with changing(card.run.conversation_id) as change:
        if (card := _fresh(card)).status == status:
            return card
        with answering(change, card) as run:
            covered = [card]
            if reason and not approve:
                change.hear(user.pk)
            if approve and similar:
                change.update(run, allowed=[*run.allowed, card.likeness])
                covered += [c for c in open_cards(run) if c.likeness == card.likeness and c != card]
            for each in covered:
                close_card(change, each, status, user)
                if approve:
                    details = each.entry.details | {"approved": True}
                    change.update(each.entry, status=EntryStatus.PENDING, details=details)
                else:
                    change.settle_call(each.entry, EntryStatus.DENIED, reason)
        return card


def answer_questions(*, card: Card, user: User, answers: list[list[str]], extra: str = "") -> Card:
    if card.kind != CardKind.QUESTION:
        raise RefusalError("invalid", "This card asks for approval. Send a `decision`.")
    questions = card.content["questions"]
    if len(answers) != len(questions):
        sentence = f"Give one answer for each of the {len(questions)} questions, in their order."
        raise RefusalError("invalid", sentence)
    parts = [
        f"{question['question']}\nAnswer: {'; '.join(answer)}"
        for question, answer in zip(questions, answers, strict=True)
    ]
    text = "\n\n".join([*parts, f"Also: {extra}"] if extra else parts)
    return _reply(card, user, CardStatus.ANSWERED, text)


def close_question(change: Change, card: Card, user: User, status: CardStatus, text: str) -> None:
    with answering(change, card):
        change.hear(user.pk)
        close_card(change, card, status, user)
        change.settle_call(card.entry, EntryStatus.DONE, text)


def _reply(card: Card, user: User, status: CardStatus, text: str) -> Card:
    with changing(card.run.conversation_id) as change:
        card = _fresh(card)
        if (card.status, card.entry.blocks[-1]["text"]) != (status, text):
            close_question(change, card, user, status, text)
        return card


def _fresh(card: Card) -> Card:
    return Card.objects.select_related("entry").get(pk=card.pk)
