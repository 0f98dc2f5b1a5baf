"""Replaces the last message with an edited one, and runs it again."""

from conversations import board, memory
from conversations.changes import changing
from conversations.messages import Draft, Receipt, compose
from conversations.models import Conversation
from conversations.runs import start_turn
from conversations.statuses import EntryKind
from core.errors import RefusalError
from workspaces.models import User


def rerun_message(*, conversation: Conversation, entry: int, author: User, draft: Draft) -> Receipt:
    """The old message and all after it leave the model's view, and stay as an earlier version."""
    with changing(conversation.pk) as change:
        board.admit(change)
        if change.run:
            raise RefusalError("busy", "Wait for this turn to end, or stop it.", status=409)
        if entry != change.conversation.editable:
            raise RefusalError("not_last", "Only the last message can be edited.", status=409)
        standing = conversation.entries.filter(number__gte=entry, superseded=False)
        standing = standing.exclude(kind=EntryKind.UNDO)  # The files stay undone.
        replaced = list(standing.select_related("author").order_by("number"))
        if replaced[0].author_id != author.pk:
            raise RefusalError("not_yours", "Only its author can change a message.", status=403)
        old = replaced[0].details
        files = old.get("files", [])
        draft = draft.keeping(files, old.get("skills", []), old.get("page", ""))
        message = compose(change, author, draft)
        taken_back = {each["file"]["id"] for each in files}
        unplaced = change.conversation.unplaced
        change.edit(unplaced=[each for each in unplaced if each["id"] not in taken_back])
        if message.command:
            raise RefusalError("invalid", f"Send /{message.command} as a new message instead.")
        for each in replaced:
            if (task := each.details.get("task")) and task["number"] < entry:
                continue  # An earlier turn began that task, and its end is still true.
            details = each.details | {"replaced_by": change.conversation.length + 1}
            change.update(each, superseded=True, details=details)
        memory.measure_again(change)
        return {"id": message.pk, "run": start_turn(change, message).pk}
