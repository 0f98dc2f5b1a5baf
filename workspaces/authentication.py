"""Recognises `Authorization: Bearer TOKEN`."""

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from workspaces.models import Token, User
from workspaces.tokens import find_token


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if (token := find_token(key)) is None:
            raise AuthenticationFailed("This token is wrong or was revoked.")
        return token.user, token
