"""The search box on every page: it leads from any id to the page that shows it."""

from collections.abc import Iterator
from uuid import UUID

from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from artifacts.models import Version
from conversations.models import Attachment, Card, Conversation, Message, Run
from core.ids import ids_in
from core.text import storable
from cubeplex.adminsite.defaults import audit_log_of
from workspaces.audit import records_of
from workspaces.models import User

MOST_IDS = 3
# What has no page of its own: its name, the way to what has one, and what that is.
PARTS: list[tuple[type[models.Model], str, str, type[models.Model]]] = [
    (Card, "a card of this run", "run", Run),
    (Attachment, "an attachment of this conversation", "conversations", Conversation),
    (Attachment, "a file that this person uploaded and has not sent", "uploader", User),
    (Message, "a message in this conversation's Up next", "conversation", Conversation),
    (Version, "an artifact of this conversation", "conversation", Conversation),
]


def find(request: HttpRequest) -> HttpResponse:
    pasted = storable(request.GET.get("q", "")).strip()
    ids = ids_in(pasted)[::-1][:MOST_IDS]  # In an address, the last is the most specific.
    for each in ids:
        for page, note in _places(each):
            if note:
                messages.success(request, f"{each} is {note}.")
            return redirect(page)
    if not ids and (person := User.objects.filter(email=pasted.lower()).first()):
        return redirect(_page(User, person.pk))
    missed = f"Nothing has the id {ids[0]}." if ids else "That holds no id, and is nobody's email."
    messages.warning(request, missed)
    return redirect("admin:index")


def _places(pk: UUID) -> Iterator[tuple[str, str]]:
    """Each try is one look at an index, and the caller stops at the first that answers."""
    if parent := Conversation.objects.filter(pk=pk).values_list("parent", flat=True).first():
        yield _page(Conversation, parent), "a subagent of this conversation"
    for model in admin.site._registry:
        keyed = isinstance(model._meta.pk, models.UUIDField)
        if keyed and model._base_manager.filter(pk=pk).exists():
            yield _page(model, pk), ""
    for model, note, way, owner in PARTS:
        if found := model._base_manager.filter(pk=pk).values_list(way, flat=True).first():
            yield _page(owner, found), note
    if records_of(pk).exists():
        yield audit_log_of(pk), "gone, and only the audit log remembers it"


def _page(model: type[models.Model], pk: UUID) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_change", args=[pk])
