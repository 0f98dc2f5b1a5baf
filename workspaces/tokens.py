"""Issues API tokens, recognises them and revokes them.

A service token acts as a service: a plain member of one workspace that is no person. It is a
member while it has a token, and tokens of the same name share it, so one can replace another.
"""

import hashlib
import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import RefusalError
from core.prepared import prepared
from workspaces.audit import record
from workspaces.models import AuditAction, Permissions, Scope, Token, User, Workspace

MAX_TOKENS = 100  # Of a person, and of a workspace's services together.
USE_NOTED_EVERY = timedelta(minutes=1)


@transaction.atomic
def issue_token(
    *,
    user: User,
    name: str,
    scopes: Collection[str],
    workspace: Workspace | None = None,
    permissions: str = Permissions.READ_ONLY,
    expires_at: datetime | None = None,
    by: User | None = None,
) -> tuple[Token, str]:
    """Return the token and its secret, which cannot be had again."""
    secret = f"cpx_{secrets.token_urlsafe(32)}"
    token = user.tokens.create(
        name=name,
        digest=digest(secret),
        scopes=[scope for scope in Scope.values if scope in scopes],
        workspace=workspace,
        permissions=permissions,
        expires_at=expires_at,
    )
    terms = {"scopes": token.scopes, "permissions": permissions, "expires_at": expires_at}
    _record(AuditAction.TOKEN_ISSUED, token, by, **terms)
    return token, secret


@transaction.atomic
def issue_service_token(
    *, workspace: Workspace, name: str, scopes: Collection[str], **terms: Any
) -> tuple[Token, str]:
    if Scope.ALL in scopes:
        message = "A service changes no settings. Give it the scopes read, write or openai."
        raise RefusalError("invalid", message)
    _lock(workspace.pk)
    new = {"email": f"{uuid4().hex[:12]}@service.invalid", "password": make_password(None)}
    service, _ = workspace.services.get_or_create(name=name, defaults=new)
    workspace.members.get_or_create(user=service)
    return issue_token(user=service, name=name, scopes=scopes, workspace=workspace, **terms)


def check_room(tokens: QuerySet[Token]) -> None:
    if tokens.count() >= MAX_TOKENS:
        message = f"There can be {MAX_TOKENS} tokens here. Revoke one first."
        raise RefusalError("too_many_tokens", message, status=409)


def expiry_within(maker: Token | None, asked: datetime | None) -> datetime | None:
    """A token that expires makes none that outlasts it. Only one with every scope makes any."""
    if asked and asked <= timezone.now():
        raise RefusalError("invalid", "expires_at: Give a time in the future.")
    if maker is None or maker.expires_at is None:
        return asked
    if asked and asked > maker.expires_at:
        message = f"This token cannot make one that lasts past {maker.expires_at.isoformat()}."
        raise RefusalError("permission_denied", message, status=403)
    return asked or maker.expires_at


@transaction.atomic
def revoke_token(token: Token, *, by: User) -> None:
    if workspace_id := token.user.service_of_id:
        _lock(workspace_id)
    _record(AuditAction.TOKEN_REVOKED, token, by)
    token.delete()
    if workspace_id and not token.user.tokens.exists():
        token.user.memberships.all().delete()  # `cubeplex.removal` then stops its work.


def find_token(secret: str) -> Token | None:
    return next(iter(_tokens_with(digest(secret))), None)


def unexpired() -> QuerySet[Token]:
    return Token.objects.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))


def note_use(token: Token) -> None:
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk, last_used_at=token.last_used_at).update(last_used_at=now)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@prepared
def _tokens_with(digest: str) -> QuerySet[Token]:
    return Token.objects.select_related("user").filter(digest=digest, user__is_active=True)


def _lock(workspace_id: UUID) -> None:
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace_id)


def _record(action: AuditAction, token: Token, by: User | None, **details: object) -> None:
    details |= {"name": token.name, "email": token.user.email}
    record(action, by=by, workspace_id=token.user.service_of_id, target=token, **details)
