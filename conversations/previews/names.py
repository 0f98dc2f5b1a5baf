"""Gives out a preview's name, and says what a name still leads to."""

import time
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from conversations.live.identity import Identity, outdated
from conversations.models import Conversation
from conversations.previews.models import Preview
from conversations.visibility import find_visible
from sandboxes.client import Sandbox
from workspaces.models import User

MAX_NAMES = 100  # Of one person in one conversation. The oldest make way.


@dataclass(frozen=True, slots=True)
class Target:
    identity: Identity
    conversation_id: UUID
    sandbox: Sandbox
    port: int


def name_for(conversation: Conversation, port: int, *, user: User, credential: UUID | str) -> str:
    """Asking again gives the same name, so the app keeps its cookies and storage."""
    theirs = Preview.objects.filter(conversation=conversation.root_id, user=user)
    preview, made = theirs.get_or_create(
        conversation_id=conversation.root_id,
        user=user,
        port=port,
        token=credential if isinstance(credential, UUID) else None,
        session=credential if isinstance(credential, str) else "",
        seal=user.get_session_auth_hash(),
    )
    if made:
        theirs.filter(pk__in=theirs.order_by("-created_at").values("pk")[MAX_NAMES:]).delete()
    return preview.name


def target_of(name: str) -> Target | None:
    """An answer holds for up to a second, as one page may load hundreds of modules."""
    return _target(name, int(time.monotonic()))


@lru_cache(64)
def _target(name: str, _second: int) -> Target | None:
    preview = Preview.objects.select_related("user").filter(pk=name).first()
    if preview is None or preview.seal != preview.user.get_session_auth_hash():
        return None
    workspaces = frozenset(preview.user.memberships.values_list("workspace", flat=True))
    identity = Identity(preview.user, preview.token or preview.session, workspaces)
    conversation = find_visible(preview.user, preview.conversation_id)
    if conversation is None or outdated([identity]):
        return None
    return Target(identity, conversation.pk, conversation.sandbox, preview.port)
