"""REST for the signed-in person: their preferences and password."""

from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from allauth.account.adapter import get_adapter
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import parse
from core.errors import RefusalError
from workspaces.access import may_create_workspaces, person
from workspaces.models import User
from workspaces.people import change_password


class MeSerializer(serializers.ModelSerializer[User]):
    can_create_workspaces = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = [
            *("id", "email", "name", "site_admin", "can_create_workspaces"),
            *("time_zone", "time_zone_chosen", "show_tokens", "enter_steers"),
        ]
        read_only_fields = ["email", "site_admin"]

    def get_can_create_workspaces(self, user: User) -> bool:
        return may_create_workspaces(user)

    def validate_time_zone(self, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise serializers.ValidationError("Use a name such as Europe/Berlin.") from None


class MeView(generics.RetrieveUpdateAPIView[User]):
    """The person who is asking, and their preferences."""

    serializer_class = MeSerializer
    http_method_names = ["get", "patch"]

    def get_object(self) -> User:
        return person(self.request)

    def perform_update(self, serializer: Any) -> None:
        # Saving the whole row would undo a change of password or rights made meanwhile.
        User.objects.filter(pk=serializer.instance.pk).update(**serializer.validated_data)
        serializer.instance.refresh_from_db()


class NewPasswordField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, validators=[validate_password], **options)


class PasswordChangeSerializer(serializers.Serializer[None]):
    current = serializers.CharField(trim_whitespace=False)
    password = NewPasswordField()


class PasswordView(APIView):
    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. Your other browsers are signed out, and your tokens stay."""
        user, fields = person(request), parse(PasswordChangeSerializer, request.data)
        credentials = {"email": user.email, "password": fields["current"]}
        try:  # As a sign-in, so that guessing here meets the same lock-out.
            known = get_adapter().authenticate(request._request, **credentials)
        except ValidationError as locked:
            raise RefusalError("throttled", locked.messages[0], status=429) from None
        if known != user:
            raise RefusalError("wrong_password", "That is not your current password.")
        change_password(user=user, password=fields["password"])
        if request.auth is None:
            update_session_auth_hash(request._request, user)
        return Response(status=204)
