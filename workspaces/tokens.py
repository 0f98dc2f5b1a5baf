"""Issues API tokens and recognises them."""

import hashlib
import secrets

from workspaces.models import Token, User


def issue_token(*, user: User, name: str) -> str:
    secret = f"cpx_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def find_token(secret: str) -> Token | None:
    tokens = Token.objects.select_related("user").filter(user__is_active=True)
    return tokens.filter(digest=_digest(secret)).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
