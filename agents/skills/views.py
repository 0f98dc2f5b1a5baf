"""REST for a workspace's skills, each of which goes by its name."""

from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from agents.skills import actions
from agents.skills.bundles import Bundle, bundles_in, packed
from artifacts.serving import BYTES, CHUNK_BYTES, AnyAccept, serve_stream
from core.api import parse
from core.handover import Body
from workspaces.access import person, workspaces_of
from workspaces.idempotency import idempotent
from workspaces.models import Workspace
from workspaces.skills import manifest
from workspaces.skills.catalogue import find_skill, sizes_of, skills_of
from workspaces.skills.models import Skill


class SkillSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="Letters, digits and hyphens. No command's name.")
    description = serializers.CharField(help_text="What it does and when to use it.")
    enabled = serializers.BooleanField(required=False)
    built_in = serializers.BooleanField(read_only=True)


class SkillFileSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    size = serializers.IntegerField()


class WholeSkillSerializer(SkillSerializer):
    instructions = serializers.CharField(help_text="Markdown: the body of its SKILL.md.")
    files = SkillFileSerializer(many=True, read_only=True)


class SkillUploadSerializer(serializers.Serializer[None]):
    file = serializers.FileField(help_text="A SKILL.md, or a zip or tar.gz of one or more skills.")
    replace = serializers.BooleanField(default=False, help_text="Those of the same names.")


class SkillViewSet(viewsets.GenericViewSet[Skill]):
    queryset = Skill.objects.none()
    serializer_class = WholeSkillSerializer
    content_negotiation_class = AnyAccept

    @extend_schema(responses=SkillSerializer(many=True))
    def list(self, request: Request, workspace_id: UUID) -> Response:
        """The workspace's own skills and the built-in ones, by name, in one page."""
        return _page(skills_of(self._workspace().pk))

    @idempotent
    def create(self, request: Request, workspace_id: UUID) -> Response:
        """Write a skill."""
        who, fields = self._admin(), parse(WholeSkillSerializer, request.data)
        enabled = fields.pop("enabled", True)
        with transaction.atomic():
            (skill,) = actions.add_skills(**who, bundles=[Bundle(manifest.write(**fields), [])])
            if not enabled:
                actions.switch_skill(**who, skill=skill, enabled=False)
        return Response(_whole(skill), status=201)

    @extend_schema(request=SkillUploadSerializer, responses={201: SkillSerializer(many=True)})
    def upload(self, request: Request, workspace_id: UUID) -> Response:
        """Add every skill in a file, or none."""
        who, fields = self._admin(), parse(SkillUploadSerializer, request.data)
        bundles = bundles_in(fields["file"].read(), fields["file"].name)
        fields["file"].seek(0)
        return self._keep(request, **who, bundles=bundles, replace=fields["replace"])

    def retrieve(self, request: Request, **_: Any) -> Response:
        """A skill with its instructions and the names of its files."""
        return Response(_whole(self._skill()))

    def partial_update(self, request: Request, **_: Any) -> Response:
        """Edit a skill, or switch it on or off. A built-in one can only be switched."""
        who, skill = self._admin(), self._skill()
        given = WholeSkillSerializer(data=request.data, partial=True)
        given.is_valid(raise_exception=True)
        fields = dict(given.validated_data)
        with transaction.atomic():
            if "enabled" in fields:
                actions.switch_skill(**who, skill=skill, enabled=fields.pop("enabled"))
            if fields:
                actions.edit_skill(**who, skill=skill, **fields)
        return Response(_whole(skill))

    def destroy(self, request: Request, **_: Any) -> Response:
        """Delete one of the workspace's own skills."""
        actions.delete_skill(**self._admin(), skill=self._skill())
        return Response(status=204)

    @extend_schema(responses=BYTES)
    def download(self, request: Request, **_: Any) -> HttpResponseBase:
        """The skill's folder as a zip, which can be uploaded again."""
        skill = self._skill()
        body = Body(_pieces(packed(skill, folder=skill.name)))
        return serve_stream(request, body, name=f"{skill.name}.zip")

    @idempotent
    def _keep(self, request: Request, **fields: Any) -> Response:
        return _page(actions.add_skills(**fields), status=201)

    def _workspace(self) -> Workspace:
        theirs = workspaces_of(person(self.request))
        return get_object_or_404(theirs, pk=self.kwargs["workspace_id"])

    def _admin(self) -> dict[str, Any]:
        """Refuse anyone else before their request is read."""
        by, workspace = person(self.request), self._workspace()
        actions.check_admin(by, workspace)
        return {"workspace": workspace, "by": by}

    def _skill(self) -> Skill:
        if skill := find_skill(self._workspace().pk, self.kwargs["name"]):
            return skill
        raise Http404


def _page(skills: list[Skill], status: int = 200) -> Response:
    return Response({"results": SkillSerializer(skills, many=True).data, "next": None}, status)


def _whole(skill: Skill) -> dict[str, Any]:
    files = [{"path": name, "size": size} for name, size in sizes_of(skill).items()]
    return {**SkillSerializer(skill).data, "instructions": skill.instructions, "files": files}


async def _pieces(data: bytes) -> AsyncIterator[bytes]:
    for start in range(0, len(data), CHUNK_BYTES):
        yield data[start : start + CHUNK_BYTES]


SKILLS = "workspaces/<uuid:workspace_id>/skills/"
ONE: dict[str, Any] = {"get": "retrieve", "patch": "partial_update", "delete": "destroy"}
urlpatterns = [
    path(SKILLS, SkillViewSet.as_view({"get": "list", "post": "create"})),
    # No skill is called "upload", which is a command.
    path(
        f"{SKILLS}upload/",
        SkillViewSet.as_view({"post": "upload"}, parser_classes=[MultiPartParser]),
    ),
    path(f"{SKILLS}<slug:name>/", SkillViewSet.as_view(ONE)),
    path(f"{SKILLS}<slug:name>/download/", SkillViewSet.as_view({"get": "download"})),
]
