"""REST for runs and their cards."""

from typing import Any
from uuid import UUID

from django.db.models.functions import Coalesce
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from conversations.answers import answer_questions, decide
from conversations.api.conversations import ModelChoiceSerializer
from conversations.details import Failure
from conversations.models import Card, Run
from conversations.runs import retry_run, stop_run
from conversations.shapes import CardState
from conversations.state import card_state, cards_shown
from conversations.statuses import EntryKind, RunStatus
from conversations.visibility import visible_to
from core.api import parse
from providers.exchange import Tokens
from workspaces.access import person
from workspaces.idempotency import idempotent

MAX_WAIT = 600
MAX_ANSWER_CHARACTERS = 4000


class RunQuerySerializer(serializers.Serializer[None]):
    wait = serializers.FloatField(
        required=False,
        min_value=0,
        max_value=MAX_WAIT,
        help_text="Seconds to wait for the run to end or to need a person.",
    )


@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}
)
class ChoicesField(serializers.ListField):
    """One answer: a string, or several for a question that takes several."""

    child = serializers.CharField(max_length=MAX_ANSWER_CHARACTERS)

    def to_internal_value(self, data: Any) -> list[Any]:
        return super().to_internal_value([data] if isinstance(data, str) else data)


class AnswerSerializer(serializers.Serializer[None]):
    answers = serializers.ListField(
        child=ChoicesField(allow_empty=False, max_length=10),
        required=False,
        help_text="One for each question, in their order.",
    )
    extra = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_ANSWER_CHARACTERS
    )
    decision = serializers.ChoiceField(
        ["approve", "deny"], required=False, help_text="Denying a question dismisses it."
    )
    similar = serializers.BooleanField(
        required=False, help_text="Also approve the same tool and target for the rest of this run."
    )
    reason = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_ANSWER_CHARACTERS,
        help_text="Told to the agent on a denial.",
    )


class RunState(TypedDict):
    """`text` is the final reply, or the latest one so far."""

    id: UUID
    conversation: UUID
    status: RunStatus
    text: str
    error: Failure | None
    usage: Tokens
    cards: list[CardState]


def run_state(run: Run) -> RunState:
    reply = run.entries.filter(kind=EntryKind.REPLY, superseded=False).order_by("number").last()
    return {
        "id": run.pk,
        "conversation": run.conversation_id,
        "status": RunStatus(run.status),
        "text": reply.text if reply else "",
        "error": run.error,
        "usage": run.usage,
        "cards": cards_shown(run),
    }


class RunViewSet(viewsets.GenericViewSet[Run]):
    queryset = Run.objects.none()
    lookup_value_converter = "uuid"

    def get_object(self) -> Run:
        runs = Run.objects.filter(conversation__in=visible_to(person(self.request)).values("pk"))
        return get_object_or_404(runs, pk=self.kwargs["pk"])

    @extend_schema(parameters=[RunQuerySerializer], responses=RunState)
    def retrieve(self, request: Request, pk: UUID) -> Response:
        """A run, optionally after waiting for it."""
        parse(RunQuerySerializer, request.query_params)  # `live.http` has done the waiting.
        return Response(run_state(self.get_object()))

    @extend_schema(request=None, responses={202: RunState})
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID) -> Response:
        """Stop this run. The stop is stored before this answers."""
        stop_run(self.get_object())
        return Response(run_state(self.get_object()), status=202)

    @extend_schema(request=ModelChoiceSerializer, responses={202: RunState})
    @action(detail=True, methods=["post"])
    @idempotent
    def retry(self, request: Request, pk: UUID) -> Response:
        """Try a failed turn again, as a new run."""
        run, choice = self.get_object(), parse(ModelChoiceSerializer, request.data)
        return Response(run_state(retry_run(run=run, user=person(request), **choice)), status=202)


class CardViewSet(viewsets.GenericViewSet[Card]):
    queryset = Card.objects.none()
    lookup_value_converter = "uuid"

    def get_object(self) -> Card:
        visible = visible_to(person(self.request)).values("pk")
        cards = Card.objects.alias(root=Coalesce("run__conversation__parent", "run__conversation"))
        cards = cards.filter(root__in=visible).select_related("run")
        return get_object_or_404(cards, pk=self.kwargs["pk"])

    @extend_schema(request=AnswerSerializer, responses=CardState)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: UUID) -> Response:
        """Approve or deny a tool call, or answer or dismiss questions. The first answer wins."""
        card, user = self.get_object(), person(request)
        match fields := parse(AnswerSerializer, request.data):
            case {"answers": answers} if "decision" not in fields:
                extra = fields.get("extra", "")
                card = answer_questions(card=card, user=user, answers=answers, extra=extra)
            case {"decision": decision} if "answers" not in fields:
                similar, reason = fields.get("similar", False), fields.get("reason", "")
                approve = decision == "approve"
                card = decide(card=card, user=user, approve=approve, similar=similar, reason=reason)
            case _:
                raise serializers.ValidationError("Send either `decision` or `answers`.")
        return Response(card_state(card))
