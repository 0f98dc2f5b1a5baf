"""Recognises `Authorization: Bearer TOKEN`, and holds the token to its expiry and its scopes.

REST, sockets and event streams all come through here, so no view can forget either.
"""

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from workspaces.models import Token, User
from workspaces.scopes import covers, scope_needed
from workspaces.tokens import find_token, note_use


class InsufficientScope(PermissionDenied):
    default_code = "insufficient_scope"


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        if found := super().authenticate(request):
            needed = scope_needed(request.method or "", request.path_info)
            if not covers(found[1].scopes, needed):
                raise InsufficientScope(f"This call needs a token with the scope “{needed}”.")
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if (token := find_token(key)) is None:
            raise AuthenticationFailed("This token is wrong or was revoked.")
        if token.expired:
            raise AuthenticationFailed("This token has expired. Make a new one.")
        note_use(token)
        return token.user, token
