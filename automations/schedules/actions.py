"""Makes, changes and ends automations. Only its owner sees one."""

import base64
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from automations.schedules.models import Automation, Trigger
from automations.schedules.times import SCHEDULE, following, settle_schedule
from conversations.commands import command_in
from conversations.lifecycle import check_permissions
from conversations.visibility import visible_to
from core.errors import RefusalError
from providers.routing import choose_model
from workspaces.access import projects_of
from workspaces.audit import auditing
from workspaces.models import Member, User

MAX_AUTOMATIONS = 50


def automations_of(user: User) -> QuerySet[Automation]:
    return Automation.objects.filter(owner__user=user)


def locking() -> QuerySet[Automation]:
    return Automation.objects.select_related("workspace", "owner__user").select_for_update(
        of=["self"]
    )


@contextmanager
def holding(pk: UUID) -> Iterator[Automation]:
    """Changes and firings take turns."""
    with transaction.atomic():
        if (automation := locking().filter(pk=pk).first()) is None:
            raise Http404
        yield automation


@transaction.atomic
def create_automation(*, user: User, workspace: UUID, **fields: Any) -> Automation:
    owner = user.memberships.select_for_update(no_key=True).filter(workspace=workspace).first()
    if owner is None:
        raise Http404
    if owner.automations.count() >= MAX_AUTOMATIONS:
        sentence = f"You have {MAX_AUTOMATIONS} automations in this workspace. Delete one first."
        raise RefusalError("too_many_automations", sentence, status=409)
    automation = Automation(workspace=owner.workspace, owner=owner, time_zone=user.time_zone)
    if fields["trigger"] == Trigger.WEBHOOK:
        automation.secret = _new_secret()
    _apply(automation, fields)
    return automation


def edit_automation(*, pk: UUID, **fields: Any) -> None:
    with holding(pk) as automation:
        _apply(automation, fields)


def replace_secret(*, pk: UUID) -> str:
    with holding(pk) as automation, _audited(automation):
        automation.secret = _new_secret()
        automation.save(update_fields=["secret"])
    return automation.secret


def delete_automation(*, pk: UUID) -> None:
    with holding(pk) as automation, _audited(automation):
        automation.delete()


def end_automations(member: Member) -> None:
    """The lock waits out a firing that is under way, so that the removal can stop its turn."""
    for automation in locking().filter(owner=member):
        automation.delete()


def pause_automations(user: User) -> None:
    automations_of(user).update(paused=True, next_at=None)


def _apply(automation: Automation, fields: dict[str, Any]) -> None:
    """Only what changes is checked, so that one whose destination is gone can still be paused."""
    changed = {name for name, value in fields.items() if getattr(automation, name) != value}
    for name in changed:
        setattr(automation, name, fields[name])
    _check(automation, changed)
    now = timezone.now()
    if changed & {*SCHEDULE}:
        settle_schedule(automation, now)
    if changed & {*SCHEDULE, "paused"}:
        automation.next_at = None  # An interval counts from now.
        automation.next_at = following(automation, now)
    with _audited(automation):
        automation.save()


def _check(automation: Automation, changed: set[str]) -> None:
    user, workspace = automation.owner.user, automation.workspace
    if command_in(automation.prompt) or automation.prompt == "/stop":
        raise RefusalError("invalid", "An automation sends words to the agent, not a command.")
    if automation.conversation_id and automation.project_id:
        sentence = "A fixed conversation stays where it is. Give it or a project, not both."
        raise RefusalError("invalid", sentence)
    for field, rows in (("conversation_id", visible_to(user)), ("project_id", projects_of(user))):
        pk = getattr(automation, field)
        if pk and field in changed and not rows.filter(pk=pk, workspace=workspace).exists():
            raise Http404
    if "permissions" in changed:
        check_permissions(workspace, automation.permissions)
    if "model" in changed and automation.model:
        choose_model(asked=automation.model)


def _audited(automation: Automation) -> AbstractContextManager[None]:
    row = Automation.objects.filter(pk=automation.pk).defer("next_at")
    return auditing(row, by=automation.owner.user)


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
