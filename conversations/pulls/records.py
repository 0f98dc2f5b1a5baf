"""Stores what GitHub says of a pull request, and moves its conversation to match."""

from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from conversations import board
from conversations.changes import Change, changing
from conversations.pulls.models import PullRequest, PullRequestLink, PullState
from conversations.statuses import ConversationStatus
from workspaces.github.answers import NOT_GITHUB, GitHubError
from workspaces.github.models import Repository


class Seen(NamedTuple):
    number: int
    node_id: str
    state: PullState
    etag: str = ""


def seen_in(answer: Any, etag: str = "") -> Seen:
    match answer:
        case {"number": int(number), "node_id": str(node_id), "state": "open"}:
            state = PullState.DRAFT if answer.get("draft") else PullState.READY
        case {"number": int(number), "node_id": str(node_id), "state": "closed"}:
            state = PullState.MERGED if answer.get("merged_at") else PullState.CLOSED
        case _:
            raise GitHubError(NOT_GITHUB)
    return Seen(number, node_id, state, etag)


def find(conversation_id: UUID) -> PullRequest | None:
    pulls = PullRequest.objects.filter(conversation=conversation_id)
    return pulls.select_related("repository").first()


def store_own(conversation_id: UUID, repository: Repository, seen: Seen) -> PullRequest:
    """Store the outcome of a change that we made."""
    with changing(conversation_id, even_frozen=True) as change:
        if not Repository.objects.select_for_update(no_key=True).filter(pk=repository.pk).exists():
            raise GitHubError("The project is no longer connected to GitHub.")
        pull = _locked(conversation_id) or PullRequest(conversation_id=conversation_id)
        if (pull.repository_id, pull.number) != (repository.pk, seen.number):
            pull.repository, pull.state, pull.check_at = repository, "", timezone.now()
        if pull.state != PullState.MERGED:  # That is final, so it is the later news.
            _apply(change, pull, seen)
        return pull


def store_read(before: PullRequest, seen: Seen | None, problem: str = "") -> PullRequest:
    """Store a reading. If anything was stored meanwhile, either may be newer: it is read again."""
    with changing(before.conversation_id, even_frozen=True) as change:
        pull = _locked(before.conversation_id)
        if pull and (pull.pk, pull.version) != (before.pk, before.version):
            PullRequest.objects.filter(pk=pull.pk).update(check_at=timezone.now())
        elif pull and seen:
            _apply(change, pull, seen)
        elif pull:
            _show(change, pull, problem)
        return pull or before


def link(pull: PullRequest, problem: str = "") -> PullRequestLink:
    url = f"{pull.repository.address}/pull/{pull.number}"
    return {"number": pull.number, "url": url, "state": PullState(pull.state), "problem": problem}


def unlink(change: Change) -> None:
    PullRequest.objects.filter(conversation=change.conversation).delete()
    change.edit(pull_request=None)


def _locked(conversation_id: UUID) -> PullRequest | None:
    """A webhook sets `check_at` without the conversation's lock."""
    return PullRequest.objects.select_for_update().filter(conversation=conversation_id).first()


def _apply(change: Change, pull: PullRequest, seen: Seen) -> None:
    # Only a change on GitHub moves it, so a person's own move is not undone by the next reading.
    if seen.state != pull.state:
        board.move(change, _status(change, seen.state))
    pull.number, pull.node_id, pull.state, pull.etag = seen
    pull.version += 1
    if seen.state == PullState.MERGED:
        pull.check_at = None
    pull.save()
    _show(change, pull, "")


def _status(change: Change, state: PullState) -> ConversationStatus:
    status = ConversationStatus(change.conversation.status)
    if state == PullState.MERGED:
        return ConversationStatus.COMPLETED
    if state == PullState.READY:
        return ConversationStatus.UNDER_REVIEW
    return ConversationStatus.ACTIVE if status == ConversationStatus.UNDER_REVIEW else status


def _show(change: Change, pull: PullRequest, problem: str) -> None:
    if (shown := link(pull, problem)) != change.conversation.pull_request:
        change.edit(pull_request=shown)
