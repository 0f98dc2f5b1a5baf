"""REST for share links: managing them, and reading the snapshot behind one."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import path
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations.api.conversations import ConfirmPrivateSerializer, conversation_or_404
from conversations.shares import actions
from conversations.shares.models import Share
from conversations.shares.snapshots import SharedEntry
from core.api import parse
from workspaces.access import person
from workspaces.idempotency import idempotent
from workspaces.models import SitePolicy

UNLISTED = {"X-Robots-Tag": "noindex, nofollow, noarchive"}


class ShareSerializer(serializers.ModelSerializer[Share]):
    path = serializers.CharField(
        source="get_absolute_url", read_only=True, help_text="Its page on this site."
    )

    class Meta:
        model = Share
        fields = ["id", "conversation", "title", "path", "public", "detailed", "created_at"]
        read_only_fields = ["conversation", "title", "created_at"]


class NewShareSerializer(ShareSerializer, ConfirmPrivateSerializer):
    class Meta(ShareSerializer.Meta):
        fields = ["public", "detailed", "confirm_private"]


class ShareListSerializer(serializers.Serializer[Any]):
    results = ShareSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text="Always null: there are at most 20.")
    can_share = serializers.BooleanField()
    can_revoke = serializers.BooleanField()
    public_allowed = serializers.BooleanField(help_text="Whether the site allows public links.")


class SnapshotPageSerializer(serializers.Serializer[None]):
    page = serializers.IntegerField(default=1, min_value=1)


class Snapshot(TypedDict):
    """A page of a snapshot, oldest first. `next` leads to later entries."""

    title: str
    created_at: datetime
    results: list[SharedEntry]
    next: str | None


class ConversationSharesView(APIView):
    @extend_schema(responses=ShareListSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """A conversation's links, newest first, and what you may do with them."""
        conversation, user = conversation_or_404(request, pk), person(request)
        listing = {
            "results": conversation.shares.order_by("-created_at"),
            "next": None,
            "can_share": actions.may_share(conversation, user),
            "can_revoke": actions.may_revoke(conversation, user),
            "public_allowed": SitePolicy.current().public_shares,
        }
        return Response(ShareListSerializer(listing).data)

    @extend_schema(request=NewShareSerializer, responses={201: ShareSerializer})
    @idempotent
    def post(self, request: Request, pk: UUID) -> Response:
        """Take a snapshot of your conversation, and make a link to it."""
        conversation, fields = (
            conversation_or_404(request, pk),
            parse(NewShareSerializer, request.data),
        )
        share = actions.make_share(conversation=conversation, by=person(request), **fields)
        return Response(ShareSerializer(share).data, status=201)


class MySharesView(generics.ListAPIView[Share]):
    """The links that you made, newest first, those of deleted conversations too."""

    queryset = Share.objects.none()
    serializer_class = ShareSerializer

    def get_queryset(self) -> QuerySet[Share]:
        return Share.objects.filter(maker=person(self.request)).order_by("-created_at")


class ShareView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: UUID) -> Response:
        """Revoke a link, and erase its snapshot."""
        share = generics.get_object_or_404(actions.known_to(person(request)), pk=pk)
        actions.revoke_share(share=share, by=person(request))
        return Response(status=204)


@method_decorator(never_cache, "dispatch")
class SnapshotView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[SnapshotPageSerializer], responses=Snapshot)
    def get(self, request: Request, pk: UUID) -> Response:
        """What a link shows. A public one needs no sign-in."""
        share = actions.open_share(pk, request.user)
        number = parse(SnapshotPageSerializer, request.query_params)["page"]
        actions.record_reading(share, request.user, page=number)
        page, later = generics.get_object_or_404(share.pages.all(), number=number), None
        if number < share.length:
            later = replace_query_param(request.build_absolute_uri(), "page", number + 1)
        snapshot = Snapshot(
            title=share.title, created_at=share.created_at, results=page.entries, next=later
        )
        return Response(snapshot, headers=UNLISTED)


urlpatterns = [
    path("conversations/<uuid:pk>/shares/", ConversationSharesView.as_view()),
    path("shares/", MySharesView.as_view()),
    path("shares/<uuid:pk>/", ShareView.as_view()),
    path("shares/<uuid:pk>/snapshot/", SnapshotView.as_view()),
]
