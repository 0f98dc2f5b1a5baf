"""Which project a conversation may be in: nobody may reach a sandbox that they could not open."""

from django.http import Http404

from conversations.models import Conversation
from core.errors import RefusalError
from workspaces.projects import locked


def check_place(conversation: Conversation) -> None:
    """Refuse unless all its readers can open its project. Call it within the change."""
    if conversation.project is None:
        return
    project = locked(conversation.project)
    if project.workspace_id != conversation.workspace_id:
        raise RefusalError("invalid", "That project belongs to another workspace.")
    if project.deleted_at or (not project.open and project.creator_id != conversation.creator_id):
        raise Http404
    if not project.open and conversation.open:
        raise RefusalError(
            "project_is_personal",
            f"A conversation in “{project.name}” cannot be open while that project is personal.",
            status=409,
        )
