"""Issues API tokens, recognises them and revokes them."""

import hashlib
import secrets

from django.db import transaction

from workspaces.audit import record
from workspaces.models import AuditAction, Token, User


@transaction.atomic
def issue_token(*, user: User, name: str, by: User | None = None) -> tuple[Token, str]:
    """Return the token and its secret, which cannot be had again."""
    secret = f"cpx_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, name=name, digest=digest(secret))
    record(AuditAction.TOKEN_ISSUED, by=by, target=token, name=name, email=user.email)
    return token, secret


@transaction.atomic
def revoke_token(token: Token, *, by: User) -> None:
    record(AuditAction.TOKEN_REVOKED, by=by, target=token, name=token.name, email=token.user.email)
    token.delete()


def find_token(secret: str) -> Token | None:
    tokens = Token.objects.select_related("user").filter(user__is_active=True)
    return tokens.filter(digest=digest(secret)).first()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
