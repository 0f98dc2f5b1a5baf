"""REST for a workspace's members."""

from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.urls import path
from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import parse
from cubeplex.removal import remove_member
from workspaces.access import person, workspaces_of
from workspaces.members import change_role
from workspaces.models import Member

MEMBERS = "workspaces/<uuid:workspace_id>/members/"


class MemberSerializer(serializers.Serializer[Member]):
    id = serializers.UUIDField(source="user_id", read_only=True, help_text="The person's.")
    name = serializers.CharField(source="user.name", read_only=True)
    email = serializers.CharField(source="user.email", read_only=True)
    active = serializers.BooleanField(source="user.is_active", read_only=True)
    role = serializers.ChoiceField(Member.Role.choices)


class MemberFilter(filters.FilterSet):  # type: ignore[misc]
    q = filters.CharFilter(method="named", help_text="Part of a name or an email address.")

    def named(self, members: QuerySet[Member], _: str, part: str) -> QuerySet[Member]:
        return members.filter(Q(user__name__icontains=part) | Q(user__email__icontains=part))


class MemberViewSet(
    mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Member]
):
    """A workspace's members. Its admins change roles and remove people, and anybody can leave."""

    queryset = Member.objects.none()
    serializer_class = MemberSerializer
    filterset_class = MemberFilter
    lookup_field = "user_id"

    def get_queryset(self) -> QuerySet[Member]:
        theirs = workspaces_of(person(self.request))
        members = get_object_or_404(theirs, pk=self.kwargs["workspace_id"]).members
        people = members.filter(user__service_of=None)
        return people.select_related("user").annotate(email=F("user__email")).order_by("email")

    def partial_update(self, request: Request, workspace_id: UUID, user_id: UUID) -> Response:
        member, fields = self.get_object(), parse(MemberSerializer, request.data)
        changed = change_role(member=member, by=person(request), **fields)
        return Response(MemberSerializer(changed).data)

    def perform_destroy(self, instance: Member) -> None:
        remove_member(member=instance, by=person(self.request))


urlpatterns = [
    path(MEMBERS, MemberViewSet.as_view({"get": "list"})),
    path(
        f"{MEMBERS}<uuid:user_id>/",
        MemberViewSet.as_view({"patch": "partial_update", "delete": "destroy"}),
    ),
]
