"""Saves, changes and forgets memories. The caller has checked that `by` may use their shelves."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.memories.cues import ALWAYS, cues_in
from agents.memories.models import Cue, SavedMemory, Scope
from agents.memories.shelves import Shelf, on
from conversations.models import Conversation
from core.api import NOT_FOUND
from core.errors import RefusalError
from workspaces import audit
from workspaces.members import lock_members
from workspaces.models import AuditAction, Member, User, Workspace
from workspaces.revisions import revise

MOST, MOST_ALWAYS = 2000, 20  # On one shelf.


@transaction.atomic
def save_memory(
    *,
    shelf: Shelf,
    text: str,
    always: bool | None,
    by: User,
    source: Conversation | None = None,
    replacing: SavedMemory | None = None,
) -> SavedMemory:
    """Saving a text that the shelf already has changes that memory, so a repeat is harmless.

    With `always` None, a memory stays as it was, and a new one is not always given.
    """
    lock_members(Workspace(pk=shelf.workspace))
    # A turn may be a teammate's, if its conversation was made private meanwhile.
    keeper = shelf.holder if shelf.scope == Scope.PERSONAL else by.pk
    member = Member.objects.filter(workspace=shelf.workspace, user=keeper).first()
    memory = (_unmoved(replacing) if replacing else on([shelf]).filter(text=text)).first()
    if member is None or (replacing and memory is None):
        raise NOT_FOUND.again()
    if always is None:
        always = bool(memory and memory.always)
    _check_room(shelf, memory, always)
    if memory is None:
        if not SavedMemory.objects.filter(workspace=shelf.workspace).exists():
            revise(shelf.workspace)  # Workers have noted that it has none.
        memory = SavedMemory(workspace_id=shelf.workspace)
    change, was_shared = "changed" if memory.pk else "added", memory.pk and not memory.owner_id
    if text != memory.text:
        memory.text, memory.author, memory.source = text, by, source
    memory.scope, memory.shelf, memory.always = shelf.scope, shelf.key, always
    memory.owner = member if shelf.scope == Scope.PERSONAL else None
    memory.project_id = shelf.holder if shelf.scope == Scope.PROJECT else None
    memory.updated_at = timezone.now()
    memory.save()
    memory.cues.all().delete()
    words = cues_in(text) + ([ALWAYS] if always else [])
    Cue.objects.bulk_create(Cue(memory=memory, shelf=shelf.key, word=word) for word in words)
    if was_shared or not memory.owner:
        _record(memory, change, by)
    return memory


@transaction.atomic
def forget_memory(*, memory: SavedMemory, by: User) -> None:
    lock_members(Workspace(pk=memory.workspace_id))
    if not _unmoved(memory).exists():
        raise NOT_FOUND.again()
    if not memory.owner_id:
        _record(memory, "removed", by)
    memory.delete()


def _unmoved(memory: SavedMemory) -> QuerySet[SavedMemory]:
    """Since the caller's check, someone may have moved it to a shelf of their own."""
    return SavedMemory.objects.filter(pk=memory.pk, shelf=memory.shelf)


def _check_room(shelf: Shelf, memory: SavedMemory | None, always: bool) -> None:
    others = on([shelf]).exclude(pk=memory.pk) if memory else on([shelf])
    if others.count() >= MOST:
        sentence = f"There are already {MOST:,} {shelf.scope} memories here. Delete one first."
        raise RefusalError("too_many_memories", sentence, status=409)
    if always and others.filter(always=True).count() >= MOST_ALWAYS:
        sentence = (
            f"{MOST_ALWAYS} {shelf.scope} memories here are already always used, which is the "
            "limit. Turn that off for this one or for another."
        )
        raise RefusalError("too_many_memories", sentence, status=409)


def _record(memory: SavedMemory, change: str, by: User) -> None:
    action, workspace = AuditAction.SETTINGS_CHANGED, memory.workspace_id
    audit.record(
        action, by=by, workspace_id=workspace, target=memory, change=change, name=str(memory)
    )
