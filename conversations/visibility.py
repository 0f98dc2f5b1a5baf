"""The one rule for who may see a conversation. Whoever may see one may also send in it."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet

from conversations.models import Conversation
from core.prepared import prepared
from workspaces.models import User

EVERYONE = "everyone"
ANY_MEMBER = UUID(int=0)  # Stands for a member who has made nothing.


def with_readers() -> QuerySet[Any]:
    """Return each conversation once for every `reader` who may see it."""
    members = Conversation.objects.annotate(reader=F("workspace__members__user"))
    return members.filter(_member_may_see(F("reader")))


def visible_to(user: User) -> QuerySet[Conversation]:
    return seen_by(user.pk, Conversation.objects.all())


def seen_by(user_id: UUID, conversations: QuerySet[Any]) -> QuerySet[Any]:
    # Given the id itself, and not a joined column, PostgreSQL can use the indexes by creator.
    return conversations.filter(_member_may_see(user_id), workspace__members__user=user_id)


def common_reader(conversation: Conversation) -> UUID:
    """Return the member who may see exactly what all the conversation's readers may.

    The agent sees prior work and memories as that member, whoever started its turn.
    """
    root = conversation.root
    return ANY_MEMBER if root.open else root.creator_id


def seen_from(conversation: Conversation) -> QuerySet[Conversation]:
    """Return the listed conversations that everyone who can read this one may see."""
    reader = common_reader(conversation)
    listed = Conversation.objects.filter(workspace=conversation.workspace_id, listed=True)
    return listed.filter(_member_may_see(reader))


def _member_may_see(member: UUID | F) -> Q:
    return Q(Q(creator=member) | Q(open=True), deleted_at=None, parent=None)


def find_visible(user: User, conversation_id: UUID) -> Conversation | None:
    return next(iter(_visible(user.pk, conversation_id)), None)


@prepared
def _visible(user_id: UUID, conversation_id: UUID) -> QuerySet[Conversation]:
    return with_readers().filter(reader=user_id, pk=conversation_id).select_related("workspace")


def audience(conversation: Conversation) -> str:
    """Return the topic whose listeners are those readers."""
    reader = EVERYONE if conversation.open else conversation.creator_id
    return topic_for(conversation.workspace_id, reader)


def topic_for(workspace_id: UUID, reader: UUID | str) -> str:
    """Return the topic of one person's tabs, or of EVERYONE's."""
    return f"{workspace_id}/{reader}"


def audiences_of(user_id: UUID, workspaces: Iterable[UUID]) -> list[str]:
    return [topic_for(each, reader) for each in workspaces for reader in (user_id, EVERYONE)]
