"""REST for invitations."""

from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core import home
from core.api import parse
from core.errors import RefusalError
from workspaces import invitations
from workspaces.access import person, workspaces_of
from workspaces.idempotency import ShownOnce, idempotent
from workspaces.me_views import NewPasswordField
from workspaces.members import check_grants
from workspaces.models import Invitation, Member, Workspace


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    role = serializers.ChoiceField(Member.Role.choices, default=Member.Role.MEMBER)
    inviter = serializers.CharField(source="inviter.name", read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "workspace", "email", "role", "inviter", "expires_at"]
        read_only_fields = ["workspace", "expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.CharField(allow_null=True, help_text="Shown once: null in a repeat.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]


class InvitationViewSet(
    mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Invitation]
):
    """A workspace's open invitations, for its admins."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.open_invitations().filter(workspace=self._workspace()).order_by("email")

    @extend_schema(responses={201: NewInvitationSerializer})
    @idempotent
    def create(self, request: Request, workspace_id: UUID) -> Response:
        """Make a link that works once, for a week. It replaces an earlier one to that address."""
        workspace, fields = self._workspace(), parse(InvitationSerializer, request.data)
        invitation, code = invitations.invite(workspace=workspace, by=person(request), **fields)
        path = reverse("invitation", args=[code])
        link = home.PUBLIC_URL + path if home.PUBLIC_URL else request.build_absolute_uri(path)
        return ShownOnce(InvitationSerializer(invitation).data, link=link)

    def perform_destroy(self, instance: Invitation) -> None:
        invitations.revoke_invitation(instance, by=person(self.request))

    def _workspace(self) -> Workspace:
        user = person(self.request)
        workspace = get_object_or_404(workspaces_of(user), pk=self.kwargs["workspace_id"])
        check_grants(user, workspace)
        return workspace


class AcceptanceSerializer(serializers.Serializer[None]):
    code = serializers.CharField(max_length=100, help_text="The last part of the link.")
    name = serializers.CharField(max_length=100, required=False, help_text="Of a new account.")
    password = NewPasswordField(required=False, help_text="Of a new account.")


class AcceptView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=AcceptanceSerializer, responses=InvitationSerializer)
    def post(self, request: Request) -> Response:
        """Accept as the person who is signed in, or else make the account that was invited."""
        fields = parse(AcceptanceSerializer, request.data)
        if request.user.is_authenticated:
            invitation = invitations.accept_invitation(code=fields["code"], user=person(request))
        elif fields.keys() >= {"name", "password"}:
            invitation, _ = invitations.accept_as_newcomer(**fields)
        else:
            raise RefusalError("invalid", "Sign in, or give a name and a password.")
        return Response(InvitationSerializer(invitation).data)
