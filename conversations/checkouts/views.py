"""REST for a conversation's checkout."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from conversations.api.conversations import conversation_or_404
from conversations.checkouts.syncing import ask_to_sync, checkout_of
from conversations.messages import Receipt
from workspaces.access import person
from workspaces.idempotency import idempotent


class CheckoutState(TypedDict):
    branch: str
    base: str
    cloned: bool
    pushed: bool


class CheckoutView(APIView):
    @extend_schema(responses=CheckoutState)
    def get(self, request: Request, pk: UUID) -> Response:
        """The conversation's own branch. It has one in a project with a GitHub repository."""
        own = checkout_of(conversation_or_404(request, pk))
        return Response(
            CheckoutState(branch=own.branch, base=own.base, cloned=own.cloned, pushed=own.pushed)
        )


class SyncView(APIView):
    @extend_schema(request=None, responses={202: Receipt})
    @idempotent
    def post(self, request: Request, pk: UUID) -> Response:
        """Start or queue a turn that brings the base branch into the conversation's own."""
        conversation = conversation_or_404(request, pk)
        return Response(ask_to_sync(conversation=conversation, user=person(request)), status=202)
