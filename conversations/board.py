"""A conversation's place on the board: every change of its status, and who it is assigned to."""

from uuid import UUID

from django.db.models import Case, Exists, F, OuterRef, When
from django.utils import timezone

from conversations import events, queue
from conversations.changes import Change
from conversations.models import Conversation
from conversations.statuses import RESTING, ConversationStatus, Hold
from conversations.visibility import EVERYONE, topic_for
from core.errors import RefusalError
from workspaces.models import Member, User


def move(change: Change, status: ConversationStatus) -> None:
    """Any status can follow any other. A turn that is under way goes on.

    The archive lies over the other statuses, so that a restore finds the one beneath. Only
    `tidying.archive` moves there, since that also stops all work. No move leads out of it.
    """
    change = change.main
    conversation = change.conversation
    if status == ConversationStatus.ARCHIVED:
        change.edit(archived_at=timezone.now())
    elif status == conversation.status:
        return
    else:
        change.edit(status=status, active_at=timezone.now())
    if status in RESTING:
        for message in list(change.queue):
            queue.remove(change, message)
    if status == ConversationStatus.UNDER_REVIEW:
        change.edit(paused=conversation.paused or Hold.REVIEW)
    elif conversation.paused == Hold.REVIEW and not change.queue:
        change.edit(paused="")


def admit(change: Change) -> None:
    """A person gives it work. That starts one in Backlog, and a completed one refuses it."""
    if change.conversation.status == ConversationStatus.COMPLETED:
        sentence = "This conversation is completed. Reopen it first."
        raise RefusalError("completed", sentence, status=409)
    if change.conversation.status == ConversationStatus.BACKLOG:
        move(change, ConversationStatus.ACTIVE)


def assign(change: Change, assignee: UUID) -> None:
    conversation = change.conversation
    # Locked, so that a removal either comes first or finds this assignment.
    members = Member.objects.select_for_update(of=["self"], no_key=True)
    if not members.filter(workspace=conversation.workspace_id, user=assignee, user__is_active=True):
        raise RefusalError("not_a_member", "The assignee must be a member of the workspace.")
    if not conversation.open and assignee != conversation.creator_id:
        sentence = "Only its creator can see this conversation. Open it to the workspace first."
        raise RefusalError("assignee_cannot_see", sentence, status=409)
    change.edit(assignee_id=assignee)


def hand_back(user: User) -> None:
    """Give what was assigned to someone who has left to its creator, or else to nobody.

    There may be thousands, so this is one statement. Followers notice the new `seq` by themselves.
    """
    present = Member.objects.filter(workspace=OuterRef("workspace"), user__is_active=True)
    theirs = Conversation.objects.filter(
        ~Exists(present.filter(user=user)), assignee=user, open=True
    )
    if workspaces := set(theirs.values_list("workspace", flat=True)):
        heir = Case(When(Exists(present.filter(user=OuterRef("creator"))), then=F("creator")))
        theirs.update(assignee=heir, seq=F("seq") + 1)
        topics = [topic_for(workspace, EVERYONE) for workspace in workspaces]
        events.announce(*(events.notice(topic, {"type": "rows"}) for topic in topics))
