"""REST for a person's API tokens, and what a service's have in common with them."""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import InvalidError, parse
from workspaces import tokens
from workspaces.access import person, workspaces_of
from workspaces.idempotency import ShownOnce, idempotent
from workspaces.models import Scope, Token


class ServiceTokenSerializer(serializers.ModelSerializer[Token]):
    scopes = serializers.ListField(
        child=serializers.ChoiceField(
            Scope.choices, error_messages={"invalid_choice": f"Use {', '.join(Scope.values)}."}
        ),
        min_length=1,
        error_messages={"min_length": "Choose at least one."},
        default=[Scope.WRITE.value, Scope.OPENAI.value],
    )
    expires_at = serializers.DateTimeField(
        allow_null=True, default=None, help_text="Null is never, or when the calling token does."
    )
    expired = serializers.BooleanField(read_only=True)

    class Meta:
        model = Token
        fields = [
            *("id", "name", "scopes", "workspace", "permissions"),
            *("expires_at", "expired", "last_used_at", "created_at"),
        ]
        read_only_fields = ["workspace", "last_used_at"]


class TokenSerializer(ServiceTokenSerializer):
    workspace = serializers.UUIDField(
        source="workspace_id",
        allow_null=True,
        default=None,
        help_text="Where the OpenAI-compatible endpoint works. Null is your first.",
    )


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(allow_null=True, help_text="Shown once: null in a repeat.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Token]):
    queryset = Token.objects.none()

    def terms(self) -> dict[str, Any]:
        """Return what the request asks of a new token."""
        tokens.check_room(self.get_queryset())
        fields = parse(cast(Any, self.serializer_class), self.request.data)
        # The defaults are generous, so a misspelt limit must not pass unnoticed.
        if unknown := sorted(set(self.request.data) - set(TokenSerializer.Meta.fields)):
            advice = "Its limits are scopes, expires_at, workspace and permissions."
            raise InvalidError({unknown[0]: f"A token has no field “{unknown[0][:80]}”. {advice}"})
        maker = cast(Token | None, self.request.auth)
        expires_at = tokens.expiry_within(maker, fields["expires_at"])
        return fields | {"expires_at": expires_at, "by": person(self.request)}

    def perform_destroy(self, instance: Token) -> None:
        tokens.revoke_token(instance, by=person(self.request))


class TokenViewSet(Tokens):
    """Your API tokens. Each acts as you, within its scopes."""

    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return person(self.request).tokens.order_by("-created_at")

    @extend_schema(responses={201: NewTokenSerializer})
    @idempotent
    def create(self, request: Request) -> Response:
        user, terms = person(request), self.terms()
        if named := terms.pop("workspace_id"):
            terms["workspace"] = get_object_or_404(workspaces_of(user), pk=named)
        token, secret = tokens.issue_token(user=user, **terms)
        return ShownOnce(TokenSerializer(token).data, secret=secret)
