"""Up next: keeps its order, and moves its messages onto the timeline."""

from zoneinfo import ZoneInfo

from conversations.changes import Change
from conversations.details import Details, Unplaced
from conversations.models import Entry, Message
from conversations.skills import names_of, to_place
from conversations.statuses import EntryKind, EntryStatus
from core.errors import RefusalError
from core.text import inert

MAX_QUEUED = 20
MAIN_AGENT = "Main agent"  # Who sends a subagent its messages.


def enqueue(change: Change, message: Message) -> None:
    if len(change.queue) >= MAX_QUEUED:
        sentence = f"Up next holds {MAX_QUEUED} messages. Send this one when there is room."
        raise RefusalError("queue_full", sentence, status=409)
    message.position = max((each.position for each in change.queue), default=-1) + 1
    message.save(force_insert=True)
    change.edit(active_at=message.created_at)
    change.queue.append(message)
    if message.steering:
        place(change, message, len(change.queue))


def place(change: Change, message: Message, position: int) -> None:
    """Move a row. Those that steer the run always stand ahead of those that wait."""
    order = [each for each in change.queue if each != message]
    order.insert(position, message)
    change.queue = sorted(order, key=lambda each: not each.steering)
    for index, each in enumerate(change.queue):
        if each.position != index:
            change.update(each, position=index)


def remove(change: Change, message: Message) -> None:
    change.queue.remove(message)
    Message.objects.filter(pk=message.pk).delete()
    change.edit()


def deliver(change: Change, message: Message, status: EntryStatus = EntryStatus.DONE) -> Entry:
    """Make the message an entry of the active run. It leaves Up next in the same transaction."""
    if not message._state.adding:
        remove(change, message)
    author = message.author
    sent_at = message.created_at.astimezone(ZoneInfo(author.time_zone))
    sender = MAIN_AGENT if change.parent else author.name
    details = Details(note=f"{sender}, {sent_at:%a %Y-%m-%d %H:%M %Z}")
    if message.page:
        details["page"] = message.page
        details["note"] += f", with {message.page} open in Preview"
    if change.parent:
        details |= {"author": sender, "from_parent": True}
    if message.automation:
        details["automation"] = message.automation
        name = inert(message.automation["name"], "note")
        details["note"] += f", sent for them by their automation “{name}”; they may be away"
    if message.steering:
        details["steered"] = True
        change.hear(author.pk)
    if message.files:
        details["files"] = message.files
        due = [
            Unplaced(id=each["file"]["id"], path=each["path"], agreed=each["agreed"])
            for each in message.files
            if each["path"]
        ]
        change.edit(unplaced=change.conversation.unplaced + due)
    if message.skills:
        details["skills"] = message.skills
        due = [*map(to_place, names_of(message.skills))]
        waiting = change.conversation.unplaced
        change.edit(unplaced=waiting + [each for each in due if each not in waiting])
    entry = change.add(
        EntryKind.COMMAND if message.command else EntryKind.MESSAGE,
        status=status,
        author=None if change.parent else author,
        message_id=message.pk,
        blocks=[{"type": "text", "text": message.text}],
        details=details,
    )
    if not message.command and status == EntryStatus.DONE:
        change.edit(editable=None if message.automation else entry.number)
    return entry


def deliver_steers(change: Change, status: EntryStatus = EntryStatus.DONE) -> None:
    for message in [each for each in change.queue if each.steering]:
        deliver(change, message, status)


def release_steers(change: Change) -> None:
    """Let steers that came too late for their run wait instead. They are already first in line."""
    for message in change.queue:
        if message.steering:
            change.update(message, steering=False)
