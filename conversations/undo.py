"""Shows the files that a turn changed, and takes those changes back."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from asgiref.sync import async_to_sync
from django.db.models import QuerySet

from conversations import folder, state
from conversations.changes import changing, check_changeable
from conversations.details import Details, Presented
from conversations.models import Conversation, Entry
from conversations.statuses import EntryKind
from core.errors import RefusalError
from core.text import storable, storable_json
from sandboxes import snapshots
from sandboxes.recorder.shapes import FileDiff, Obstacles, Summary
from sandboxes.supervisor.protocol import RefusedError
from workspaces.models import User

T = TypeVar("T")

NAMED = 10
NOTE = (
    "{name} undid the file changes of an earlier turn. These are as they were before that turn: "
    "{files}. Do not make the changes again unless asked."
)


def diff_of(outcome: Entry, offset: int) -> list[FileDiff]:
    sandbox = outcome.conversation.sandbox
    files: list[FileDiff] = storable_json(_ask(snapshots.diff, sandbox, _changes(outcome), offset))
    return [file | {"patch": sandbox.redact(file["patch"])} for file in files]


def presented_in(outcome: Entry) -> list[Presented]:
    calls = _turn_ending_in(outcome).filter(details__has_key="artifact")
    return list({each["path"]: each for each in (c.details["artifact"] for c in calls)}.values())


def undo_turn(*, outcome: Entry, user: User) -> Entry:
    """Return the turn's outcome, marked as undone. Files go first, as that is safe to repeat."""
    conversation, changes = outcome.conversation, _changes(outcome)
    if outcome.details.get("undone"):
        return outcome
    check_changeable(conversation)
    _check_quiet(conversation)
    _check_merged_nothing(outcome)
    _check(_ask(snapshots.undo, conversation.sandbox, changes))
    with changing(conversation.pk, even_frozen=True) as change:  # The files are back already.
        outcome.refresh_from_db(fields=["details"])
        if not outcome.details.get("undone"):
            change.update(outcome, details=outcome.details | {"undone": True})
            note = NOTE.format(name=user.name, files=_named(changes["paths"], changes["files"]))
            details = Details(note=note, changes=changes, undone=True)
            change.add(EntryKind.UNDO, author=user, details=details)
    return outcome


def _turn_ending_in(outcome: Entry) -> QuerySet[Entry]:
    earlier = outcome.conversation.entries.filter(number__lt=outcome.number).order_by("number")
    last = earlier.filter(kind=EntryKind.OUTCOME).values_list("number", flat=True).last()
    return earlier.filter(number__gt=last or 0)


def _check_merged_nothing(outcome: Entry) -> None:
    """The merge would stay in Git, so the next commit would revert other people's work."""
    if _turn_ending_in(outcome).filter(details__has_key="merged").exists():
        sentence = (
            "That turn merged in other people's commits, and undoing it would revert their work. "
            "Ask the agent to take back what you do not want."
        )
        raise RefusalError("merged", sentence, status=409)


def _changes(outcome: Entry) -> Summary:
    if "changes" not in outcome.details:
        raise RefusalError("no_changes", "No changed file was recorded for that turn.", status=404)
    changes: Summary = outcome.details["changes"]
    return changes


def _check_quiet(conversation: Conversation) -> None:
    if state.active_run(conversation):
        raise RefusalError("busy", "Wait for this turn to end, or stop it.", status=409)
    project = conversation.project_id if conversation.shares_folder else None
    if project and folder.is_being_written(project):
        sentence = "Another conversation is changing this project's files. Undo when it is done."
        raise RefusalError("folder_busy", sentence, status=409)


def _check(obstacles: Obstacles) -> None:
    for code, paths, cause in (
        ("changed_since", obstacles["changed"], "Changed since that turn"),
        ("not_kept", obstacles["unkept"], "Too large to have been kept, or unreadable"),
        ("not_writable", obstacles["unwritable"], "Could not be put back"),
    ):
        if paths:
            sentence = f"Nothing was undone. {cause}: {_named(paths[:NAMED], len(paths))}."
            raise RefusalError(code, storable(sentence), status=409)


def _named(paths: list[str], total: int) -> str:
    return ", ".join(paths) + (f" and {total - len(paths):,} more" if total > len(paths) else "")


def _ask(request: Callable[..., Awaitable[T]], *arguments: Any) -> T:
    try:
        return async_to_sync(request)(*arguments)
    except RefusedError as refusal:
        raise RefusalError("no_snapshot", storable(str(refusal)), status=409) from None
