"""Tracks what a private conversation drew on that is private too, and keeps it from spreading.

An entry is marked `private` if it holds a private memory or part of another private conversation.
"""

from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from conversations.changes import Change, changing, changing_child
from conversations.models import Conversation, Entry, Run
from conversations.statuses import EntryKind
from core.errors import RefusalError

NOTICE = (
    "The agent drew on your private memories or conversations here. Those are held back, but its "
    "replies may repeat parts of them."
)
SIGN_INS = "You have used its browser. Members would get any account that is still signed in there."
WITHHELD = "This result drew on private memories or conversations, so it is withheld."
UNSIGNED = """
    (details - 'signer') || jsonb_build_object(
        'withheld', jsonb_build_object('seq', %s::bigint, 'signer', details -> 'signer')
    )
"""


def drew_on_private(conversation: Conversation) -> bool:
    return not conversation.open and _marked(conversation).exists()


def note_take_over(conversation: Conversation) -> None:
    Conversation.objects.filter(pk=conversation.root_id).update(taken_over=True)


def may_hold_sign_ins(conversation: Conversation) -> bool:
    """A project's browser is already there for all who can open the project."""
    return conversation.taken_over and not (conversation.open or conversation.shares_folder)


def mark(call: Entry) -> None:
    """Mark a call whose result will be private, unless its conversation was opened meanwhile."""
    with changing(call.conversation.root_id, even_frozen=True) as change:
        if change.conversation.open:
            sentence = "This conversation has just been opened to the workspace. Try again."
            raise RefusalError("opened", sentence, status=409)
        call.details["private"] = True
        call.save(update_fields=["details"])


def check_confirmed(conversation: Conversation, *, confirmed: bool) -> None:
    """Refuse to give it more readers until its creator has been told."""
    if not confirmed and drew_on_private(conversation):
        sentence = f"{NOTICE} Read it over, then confirm with `confirm_private`."
        raise RefusalError("drew_on_private", sentence, status=409)


def withhold(change: Change, *, confirmed: bool) -> None:
    """Take what is private out of a conversation that is about to open, and its subagents'."""
    conversation = change.conversation
    if may_hold_sign_ins(conversation) and not confirmed:
        sentence = f"{SIGN_INS} Sign out, then confirm with `confirm_private`."
        raise RefusalError("sign_ins", sentence, status=409)
    if not (holders := set(_marked(conversation).values_list("conversation", flat=True))):
        return
    check_confirmed(conversation, confirmed=confirmed)
    if Run.objects.filter(conversation__in=_family(conversation), ended_at=None).exists():
        sentence = "The agent is working with something private. Open this once it has finished."
        raise RefusalError("busy", sentence, status=409)
    if conversation.pk in holders:
        _withhold_in(change)
    for child in holders - {conversation.pk}:
        with changing_child(change, child) as theirs:
            _withhold_in(theirs)


def holds_private_result(entry: Entry) -> bool:
    return entry.kind == EntryKind.TOOL and "private" in entry.details


def without_result(blocks: list[Any]) -> list[Any]:
    return [blocks[0], *(block | {"text": WITHHELD} for block in blocks[1:])]


def _withhold_in(change: Change) -> None:
    """What each entry loses moves to `withheld`, which only the traces of earlier calls read."""
    change.edit()
    entries = change.conversation.entries
    marked = list(entries.filter(details__has_key="private").order_by("number"))
    for entry in marked:
        details = dict(entry.details)
        del details["private"]
        was = {"seq": change.seq, "signer": details.pop("signer", None)}
        if entry.kind == EntryKind.TOOL:
            blocks = without_result(entry.blocks)
            details["withheld"] = was | {"blocks": entry.blocks}
        else:
            blocks, memories = entry.blocks, entry.details["memories"]
            details["memories"] = [each for each in memories if not each["private"]]
            details["withheld"] = was | {"memories": memories}
        if entry.superseded:  # Its `seq` must go on saying when that was.
            entries.filter(pk=entry.pk).update(blocks=blocks, details=details)
        else:
            change.update(entry, blocks=blocks, details=details)
    # Thinking is signed against what came before it, which has now changed.
    later = entries.filter(number__gt=marked[0].number, details__has_key="signer")
    later.update(details=RawSQL(UNSIGNED, [change.seq]))


def _family(conversation: Conversation) -> QuerySet[Conversation]:
    return Conversation.objects.filter(Q(pk=conversation.pk) | Q(parent=conversation.pk))


def _marked(conversation: Conversation) -> QuerySet[Entry]:
    return Entry.objects.filter(conversation__in=_family(conversation), details__has_key="private")
