"""REST for memories. Whoever sees one may change it."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from agents.memories.actions import forget_memory, save_memory
from agents.memories.cues import cues_in
from agents.memories.models import MAX_CHARACTERS, Cue, SavedMemory, Scope
from agents.memories.shelves import Shelf, on, shelves_of
from conversations.search.words import split
from core.api import parse
from core.errors import RefusalError
from workspaces.access import person
from workspaces.idempotency import idempotent


class SavedMemorySerializer(serializers.ModelSerializer[SavedMemory]):
    author = serializers.CharField(
        source="author.name", help_text="Who wrote its text, or in whose turn the agent did."
    )
    by_agent = serializers.SerializerMethodField()

    class Meta:
        model = SavedMemory
        fields = ["id", "workspace", "scope", "project", "text", "always"]
        fields += ["author", "by_agent", "updated_at"]
        read_only_fields = fields

    def get_by_agent(self, memory: SavedMemory) -> bool:
        return memory.source_id is not None


class MemoryEditSerializer(serializers.Serializer[None]):
    text = serializers.CharField(required=False, max_length=MAX_CHARACTERS)
    always = serializers.BooleanField(
        required=False, help_text="Give it to every conversation, not only when its words come up."
    )
    scope = serializers.ChoiceField(Scope.choices, required=False, help_text="At first, personal.")
    project = serializers.UUIDField(required=False, allow_null=True, help_text="For that scope.")


class NewMemorySerializer(MemoryEditSerializer):
    workspace = serializers.UUIDField()
    text = serializers.CharField(max_length=MAX_CHARACTERS)


class MemoryFilterSerializer(serializers.Serializer[None]):
    workspace = serializers.UUIDField(required=False)
    scope = serializers.ChoiceField(Scope.choices, required=False)
    project = serializers.UUIDField(required=False)
    q = serializers.CharField(required=False, help_text="Words that it holds.")


class MemoryViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[SavedMemory]):
    queryset = SavedMemory.objects.none()
    serializer_class = SavedMemorySerializer
    lookup_value_converter = "int"

    def get_object(self) -> SavedMemory:
        return get_object_or_404(on(shelves_of(person(self.request))), pk=self.kwargs["pk"])

    @extend_schema(parameters=[MemoryFilterSerializer])
    def list(self, request: Request) -> Response:
        """Your personal memories and those of your projects and workspaces, the newest first."""
        asked = parse(MemoryFilterSerializer, request.query_params)
        rows = on(shelves_of(person(request), asked.pop("workspace", None)))
        rows = rows.filter(*map(_holding, split(asked.pop("q", ""))))
        rows = rows.filter(**asked).select_related("author").order_by("-updated_at")
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(SavedMemorySerializer(page, many=True).data)

    @extend_schema(request=NewMemorySerializer, responses={201: SavedMemorySerializer})
    @idempotent
    def create(self, request: Request) -> Response:
        """Add a memory."""
        fields = parse(NewMemorySerializer, request.data)
        scope = fields.get("scope", Scope.PROJECT if fields.get("project") else Scope.PERSONAL)
        shelf = _shelf(request, fields["workspace"], scope, fields.get("project"))
        memory = save_memory(
            shelf=shelf, text=fields["text"], always=fields.get("always"), by=person(request)
        )
        return Response(SavedMemorySerializer(memory).data, status=201)

    @extend_schema(request=MemoryEditSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change a memory, or move it to another scope."""
        memory, fields = self.get_object(), parse(MemoryEditSerializer, request.data)
        scope = fields.get("scope", Scope.PROJECT if fields.get("project") else memory.scope)
        project = fields.get("project", memory.project_id if scope == Scope.PROJECT else None)
        memory = save_memory(
            shelf=_shelf(request, memory.workspace_id, scope, project),
            text=fields.get("text", memory.text),
            always=fields.get("always"),
            by=person(request),
            replacing=memory,
        )
        return Response(SavedMemorySerializer(memory).data)

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a memory. Conversations that were given it keep their copy."""
        forget_memory(memory=self.get_object(), by=person(request))
        return Response(status=204)


def _shelf(request: Request, workspace: UUID, scope: str, project: UUID | None) -> Shelf:
    if (scope == Scope.PROJECT) != bool(project):
        raise RefusalError("invalid", "A project memory needs a `project`, and no other takes one.")
    for shelf in shelves_of(person(request), workspace):
        if shelf.scope == scope and project in (None, shelf.holder):
            return shelf
    raise Http404


def _holding(typed: str) -> Q:
    """Cues know accents and endings; the text itself has the small words and parts of words."""
    cued = [Exists(Cue.objects.filter(memory=OuterRef("pk"), word=cue)) for cue in cues_in(typed)]
    return Q(text__icontains=typed) | Q(*cued)


router = routers.SimpleRouter(use_regex_path=False)
router.register("memories", MemoryViewSet, "memory")
urlpatterns = router.urls
