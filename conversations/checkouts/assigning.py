"""Names a conversation's checkout as it is placed. Nothing is cloned until that is needed."""

from uuid import UUID, uuid4

from conversations.changes import Change
from conversations.checkouts.models import Checkout
from core.errors import RefusalError
from workspaces.github.models import Repository


def assign_checkout(change: Change) -> None:
    """Call it when a conversation is created or moved. Back in a project, it finds its old one."""
    conversation, checkout = change.conversation, None
    if conversation.checkout and conversation.checkout.pushed:
        sentence = f"Its branch, {conversation.checkout}, is on GitHub, so it stays in its project."
        raise RefusalError("branch_pushed", sentence, status=409)
    if project := conversation.project:
        checkout = Checkout.objects.filter(conversation=conversation.pk, project=project).first()
        if not checkout and (repository := Repository.objects.filter(project=project).first()):
            checkout = _create(change, project.pk, base=repository.base_branch)
    change.edit(checkout=checkout)


def fork_checkout(change: Change, source: Checkout) -> None:
    """Its files are a copy. When first needed, it branches from where that copy stands."""
    change.edit(checkout=_create(change, source.project_id, base=source.base, set_up=source.set_up))


def _create(change: Change, project_id: UUID, *, base: str, set_up: bool = False) -> Checkout:
    key = uuid4()
    return Checkout.objects.create(
        pk=key,
        conversation_id=change.conversation.pk,
        project_id=project_id,
        # Not its title: more people can read a branch's name than the conversation.
        branch=f"cubeplex/task-{key.hex[:10]}",
        base=base,
        set_up=set_up,
    )
