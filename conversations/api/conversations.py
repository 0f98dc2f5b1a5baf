"""REST for conversations, their entries and their messages."""

from functools import partial
from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils.decorators import method_decorator
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from typing_extensions import TypedDict

from conversations import private, state
from conversations.changes import check_changeable
from conversations.lifecycle import (
    create_conversation,
    edit_conversation,
    move_conversation,
    set_status,
)
from conversations.listing import ACTIVE_RUNS, ORDERS, having_status, rows_for, waiting_for
from conversations.marks.filters import MarkFilter
from conversations.messages import Draft, Receipt, send_message
from conversations.models import Conversation
from conversations.reruns import rerun_message
from conversations.search.finding import search_page
from conversations.shapes import EntryState, ListedRow, State
from conversations.statuses import ConversationStatus
from conversations.tidying import delete_conversation
from conversations.visibility import find_visible
from core.api import parse
from providers.models import Effort
from workspaces.access import person, projects_of, workspaces_of
from workspaces.idempotency import idempotent
from workspaces.models import Permissions, Project
from workspaces.skills.manifest import MAX_NAME


class ModelChoiceSerializer(serializers.Serializer[None]):
    model = serializers.CharField(required=False, allow_blank=True, help_text="A model's name.")
    effort = serializers.ChoiceField(Effort.choices, required=False)


class DraftSerializer(ModelChoiceSerializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)
    files = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        help_text="Up to 20 of your uploads. Left out of an edit or a rerun, its files stay.",
    )
    copy_files = serializers.BooleanField(
        required=False,
        help_text="Lets a private conversation's files into the sandbox of its open project.",
    )
    skills = serializers.ListField(
        child=serializers.CharField(max_length=MAX_NAME),
        required=False,
        help_text="Up to 5 skills to load, by name. Left out of an edit or a rerun, they stay.",
    )
    page = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The address that you have in Preview. The agent is told its first 2,000 "
        "characters.",
    )


class MessageSerializer(DraftSerializer):
    text = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    steer = serializers.BooleanField(
        required=False, help_text="Hand it to a turn that you started, at that turn's next step."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.keys().isdisjoint(("text", "files", "skills")):
            raise serializers.ValidationError({"text": "This field is required."})
        return attrs


class RerunSerializer(DraftSerializer):
    entry = serializers.IntegerField(help_text="The message to replace: the `editable` one.")


class SettingsSerializer(serializers.Serializer[None]):
    title = serializers.CharField(required=False, max_length=200)
    permissions = serializers.ChoiceField(Permissions.choices, required=False)
    project = serializers.UUIDField(required=False, allow_null=True)
    open = serializers.BooleanField(
        required=False, help_text="Whether every member of the workspace can read and send in it."
    )
    assignee = serializers.UUIDField(required=False, help_text="A person who can see it.")


class ConfirmPrivateSerializer(serializers.Serializer[None]):
    confirm_private = serializers.BooleanField(
        required=False, help_text="Go on although the agent drew on something private in it."
    )


class EditSerializer(SettingsSerializer, ConfirmPrivateSerializer):
    status = serializers.ChoiceField(ConversationStatus.choices, required=False)
    confirm_loss = serializers.BooleanField(
        required=False, help_text="Go on although the new status empties Up next or stops work."
    )


class NewConversationSerializer(SettingsSerializer):
    workspace = serializers.UUIDField()
    title = serializers.CharField(required=False, allow_blank=True, max_length=200)
    message = MessageSerializer(required=False, help_text="Its first message, sent at once.")
    backlog = serializers.BooleanField(
        required=False, help_text="Put it in Backlog, where it stays until its first message."
    )


class SinceSerializer(serializers.Serializer[None]):
    since = serializers.IntegerField(required=False, min_value=0, help_text="A `seq` you hold.")


class BeforeSerializer(serializers.Serializer[None]):
    before = serializers.IntegerField(required=False, min_value=1, help_text="An entry's number.")


class DeleteSerializer(serializers.Serializer[None]):
    keep_shares = serializers.BooleanField(default=False, help_text="Let share links live on.")


class EntryPage(TypedDict):
    """Entries, oldest first. `next` leads to earlier ones."""

    results: list[EntryState]
    next: str | None


class PrivateUse(TypedDict):
    """`notice` is empty unless the agent drew on private memories or conversations in it.

    `sign_ins` is empty unless opening it would share a browser that its creator has used.
    """

    notice: str
    sign_ins: str


class ConversationFilter(filters.FilterSet):  # type: ignore[misc]
    workspace = filters.UUIDFilter()
    project = filters.UUIDFilter()
    q = filters.CharFilter(
        method=lambda queryset, *_: queryset,  # Search comes last, once the rest have narrowed it.
        label="Words that its title or text must hold. Each row then has a `match`.",
    )
    working = filters.BooleanFilter(method="with_run")
    archived = filters.BooleanFilter(
        "archived_at", "isnull", exclude=True, label="List the archived ones instead."
    )
    status = filters.ChoiceFilter(choices=ConversationStatus.choices, method="with_status")
    assignee = filters.UUIDFilter()
    your_turn = filters.BooleanFilter(method="waiting", label="It waits for you, its assignee.")
    pinned = MarkFilter()
    unread = MarkFilter()
    order = filters.ChoiceFilter(choices=[(name, name) for name in ORDERS], method="sort")

    def __init__(self, data: Any, *args: Any, **kwargs: Any) -> None:
        # Each filter is copied and made into a field for every request, so leave out the unused.
        self.base_filters = {k: v for k, v in self.declared_filters.items() if k in data}
        super().__init__(data, *args, **kwargs)

    def filter_queryset(self, queryset: QuerySet[Any]) -> Any:
        asked = self.form.cleaned_data
        if asked.get("archived") is None and not asked.get("status"):
            queryset = queryset.filter(archived_at=None)
        return super().filter_queryset(queryset)

    def with_run(self, queryset: QuerySet[Any], _: str, on: bool) -> QuerySet[Any]:
        keep = queryset.filter if on else queryset.exclude
        return keep(pk__in=ACTIVE_RUNS.values("conversation"))

    def with_status(self, queryset: QuerySet[Any], _: str, status: str) -> QuerySet[Any]:
        return queryset.filter(having_status(status))

    def waiting(self, queryset: QuerySet[Any], _: str, on: bool) -> QuerySet[Any]:
        keep = queryset.filter if on else queryset.exclude
        return keep(waiting_for(self.request.user.pk))

    def sort(self, queryset: QuerySet[Any], _: str, order: str) -> QuerySet[Any]:
        return queryset.order_by(ORDERS[order])


def conversation_or_404(request: Request, pk: UUID) -> Conversation:
    if conversation := find_visible(person(request), pk):
        return conversation
    raise Http404


def entry_page(request: Request, conversation: Conversation) -> EntryPage:
    end = conversation.length + 1
    before = min(parse(BeforeSerializer, request.query_params).get("before", end), end)
    entries, earlier = state.page(conversation, before=before), None
    if entries and entries[0].number > 1:
        earlier = replace_query_param(request.build_absolute_uri(), "before", entries[0].number)
    return EntryPage(results=[state.entry_state(entry) for entry in entries], next=earlier)


def _project(request: Request, pk: UUID | None) -> Project | None:
    return get_object_or_404(projects_of(person(request)), pk=pk) if pk else None


class ConversationViewSet(viewsets.GenericViewSet[Conversation]):
    queryset = Conversation.objects.none()
    filterset_class = ConversationFilter
    lookup_value_converter = "uuid"

    def get_object(self) -> Conversation:
        return conversation_or_404(self.request, self.kwargs["pk"])

    @extend_schema(responses=ListedRow)
    def list(self, request: Request) -> Response:
        """Your conversations, the most recently active first."""
        rows = self.filter_queryset(rows_for(person(request).pk))
        if query := request.query_params.get("q", "").strip():
            found = search_page(request, self.paginator, rows, query)
            listed = [{**state.row(row, row.run_status), "match": match} for row, match in found]
            return self.get_paginated_response(listed)
        page: Any = self.paginate_queryset(rows)
        return self.get_paginated_response([state.row(row, row.run_status) for row in page])

    @extend_schema(request=NewConversationSerializer, responses={201: State})
    @idempotent
    def create(self, request: Request) -> Response:
        """Start a conversation."""
        user, fields = person(request), parse(NewConversationSerializer, request.data)
        fields["workspace"] = get_object_or_404(workspaces_of(user), pk=fields["workspace"])
        fields["project"] = _project(request, fields.get("project"))
        if fields.pop("backlog", False):
            fields["status"] = ConversationStatus.BACKLOG
        if "message" in fields:
            fields["message"] = Draft(**fields["message"])
        return Response(create_conversation(creator=user, **fields), status=201)

    @extend_schema(parameters=[SinceSerializer], responses={200: State, 304: None})
    @method_decorator([cache_control(private=True, no_cache=True), conditional_page])
    def retrieve(self, request: Request, pk: UUID) -> Response:
        """A conversation with its newest entries, or with those changed after `since`."""
        since = parse(SinceSerializer, request.query_params).get("since")
        return Response(state.snapshot(self.get_object(), since))

    @extend_schema(request=EditSerializer, responses=State)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change its title, permission mode, project, status or assignee, or open it."""
        conversation, fields = self.get_object(), parse(EditSerializer, request.data)
        user, confirmed = person(request), fields.pop("confirm_loss", False)
        status = ConversationStatus(fields.pop("status")) if "status" in fields else None
        move = partial(set_status, conversation=conversation, user=user, confirmed=confirmed)
        with transaction.atomic():
            # The archive freezes it, so it leaves there before other changes and enters after them.
            if status and status != ConversationStatus.ARCHIVED:
                move(status=status)
            if "project" in fields:
                project = _project(request, fields.pop("project"))
                move_conversation(conversation=conversation, user=user, project=project)
            if fields or not status:
                edit_conversation(conversation=conversation, user=user, **fields)
            if status == ConversationStatus.ARCHIVED:
                move(status=status)
        return Response(state.snapshot(self.get_object()))

    @extend_schema(parameters=[DeleteSerializer], responses={204: None})
    def destroy(self, request: Request, pk: UUID) -> Response:
        """Stop its work and hide it everywhere. Only a site admin can restore it."""
        conversation, query = self.get_object(), parse(DeleteSerializer, request.query_params)
        delete_conversation(conversation=conversation, user=person(request), **query)
        return Response(status=204)

    @extend_schema(parameters=[BeforeSerializer], responses=EntryPage)
    @action(detail=True)
    def entries(self, request: Request, pk: UUID) -> Response:
        """Page back through the timeline."""
        return Response(entry_page(request, self.get_object()))

    @extend_schema(responses=PrivateUse)
    @action(detail=True, url_path="private-use")
    def private_use(self, request: Request, pk: UUID) -> Response:
        """What its creator should know before opening, sharing or exporting it."""
        conversation = self.get_object()
        notice = private.NOTICE if private.drew_on_private(conversation) else ""
        sign_ins = private.SIGN_INS if private.may_hold_sign_ins(conversation) else ""
        return Response(PrivateUse(notice=notice, sign_ins=sign_ins))

    @extend_schema(request=MessageSerializer, responses={202: Receipt})
    @action(detail=True, methods=["post"])
    @idempotent
    def messages(self, request: Request, pk: UUID) -> Response:
        """Send a message. It is stored before this answers."""
        conversation, draft = self.get_object(), Draft(**parse(MessageSerializer, request.data))
        receipt = send_message(conversation=conversation, author=person(request), draft=draft)
        return Response(receipt, status=202)

    @extend_schema(request=RerunSerializer, responses={202: Receipt})
    @action(detail=True, methods=["post"])
    @idempotent
    def rerun(self, request: Request, pk: UUID) -> Response:
        """Edit the last message, if it is yours, and run it again."""
        conversation, fields = self.get_object(), parse(RerunSerializer, request.data)
        entry, draft = fields.pop("entry"), Draft(**fields)
        receipt = rerun_message(
            conversation=conversation, entry=entry, author=person(request), draft=draft
        )
        return Response(receipt, status=202)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="sandbox/restart")
    def restart_sandbox(self, request: Request, pk: UUID) -> Response:
        """End every process in the conversation's sandbox. Its files stay."""
        check_changeable(conversation := self.get_object())
        async_to_sync(conversation.sandbox.restart)()
        return Response(status=204)
