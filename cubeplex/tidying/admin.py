"""Conversations and projects in Django admin: find one, restore it, or purge it."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from conversations.models import Conversation
from conversations.tidying import restore_conversation
from core.admin_lists import CappedPaginator, Choices
from core.errors import RefusalError
from core.ids import id_in
from core.text import storable
from cubeplex.tidying import projects, purging
from cubeplex.tidying.stakes import stakes_in
from workspaces.admin_filters import PersonFilter, WorkspaceFilter
from workspaces.models import Project

AT_ONCE = 500  # The confirmation posts their ids, and Django takes 1,000 fields.
NAMED = 20
# The furthest comes first. Each has a field, such as `deleted_at`, that is indexed where it is set.
STATES = {"purged": "Being purged", "deleted": "Deleted", "archived": "Archived"}
TONES = {"purged": "failed", "deleted": "waiting", "archived": "", "": "completed"}


def _states_of(model: Any) -> list[str]:
    return [state for state in STATES if hasattr(model, f"{state}_at")]


def _state_of(row: Conversation | Project) -> str:
    return next((state for state in _states_of(row) if getattr(row, f"{state}_at")), "")


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [(state, STATES[state]) for state in reversed(_states_of(model_admin.model))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (state := self.value()) not in (states := _states_of(queryset.model)):
            return queryset
        further = {f"{each}_at": None for each in states[: states.index(state)]}
        return queryset.filter(**{f"{state}_at__isnull": False}, **further)


class CreatorFilter(PersonFilter):
    field = "creator"


class TidyAdmin(admin.ModelAdmin[Any]):
    """It shows names and dates, and none of what was said."""

    actions = ["restore", "purge"]
    change_form_template = "admin/tidying/one.html"
    list_filter = [StateFilter, WorkspaceFilter, CreatorFilter]
    search_fields = ["id"]
    sortable_by = ()  # Sorting would read the whole table.

    name_field: str
    id_fields: list[str]

    class Media:
        css = {"all": ["traces/runs.css", "tidying/admin.css"]}

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def restore_one(self, row: Any, by: Any) -> None:
        raise NotImplementedError

    def purge_one(self, row: Any, by: Any) -> None:
        raise NotImplementedError

    def conversations_in(self, rows: list[Any]) -> QuerySet[Conversation]:
        raise NotImplementedError

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, "is_nav_sidebar_enabled": False})

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        context |= {"title": str(kw["obj"]), "subtitle": None, "state": _state_of(kw["obj"])}
        return super().render_change_form(request, context, *args, **kw)

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        state = request.GET.get("state")
        return [f"-{state}_at" if state in _states_of(self.model) else "-created_at"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if pasted := id_in(search_term):
            any_id = Q.create([(field, pasted) for field in self.id_fields], Q.OR)
            return queryset.filter(any_id), False
        if not (words := storable(search_term).split()[:20]):
            return queryset, False
        newest = queryset.values("pk")[: CappedPaginator.most]
        named = (Q((f"{self.name_field}__icontains", word)) for word in words)
        return queryset.filter(*named, pk__in=newest), False

    @admin.action(description="Restore selected %(verbose_name_plural)s")
    def restore(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        if rows := self._chosen(request, queryset):
            self._each(request, rows, self.restore_one, "Restored {}.")

    @admin.action(description="Purge selected %(verbose_name_plural)s")
    def purge(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        if not (rows := self._chosen(request, queryset)):
            return None
        if "confirmed" in request.POST:
            done = "Purging {}. A worker erases what is marked “Being purged”."
            self._each(request, rows, self.purge_one, done)
            return None
        # The page posts the ids that it counted, so nothing that has arrived since is purged.
        context = self.admin_site.each_context(request) | {
            "title": f"Purge {self._count(len(rows))}?",
            "opts": self.opts,
            "media": self.media,
            "named": [(row, self.state(row)) for row in rows[:NAMED]],
            "unnamed": len(rows[NAMED:]),
            "ids": [row.pk for row in rows],
            "checkbox": ACTION_CHECKBOX_NAME,
            "in_use": sum(not _state_of(row) for row in rows),
            "stakes": stakes_in(self.conversations_in(rows)),
        }
        return TemplateResponse(request, "admin/tidying/purge.html", context)

    def state(self, row: Conversation | Project) -> str:
        state = _state_of(row)
        label = STATES.get(state, "In use")
        return format_html('<span class="status {}">{}</span>', TONES[state], label)

    @admin.display(description="Since (UTC)")
    def since(self, row: Conversation | Project) -> str:
        return format(getattr(row, f"{_state_of(row) or 'created'}_at"), "%Y-%m-%d %H:%M")

    def _chosen(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        if len(rows := list(queryset[: AT_ONCE + 1])) <= AT_ONCE:
            return rows
        sentence = f"Nothing was done. Select up to {AT_ONCE:,} at a time."
        self.message_user(request, sentence, messages.ERROR)
        return []

    def _each(
        self, request: HttpRequest, rows: list[Any], act: Callable[[Any, Any], None], done: str
    ) -> None:
        refusals = Counter[str]()
        for row in rows:
            try:
                act(row, request.user)
            except RefusalError as refusal:
                refusals[refusal.message] += 1
            except ObjectDoesNotExist:
                refusals["It has been purged."] += 1
        if count := len(rows) - refusals.total():
            self.message_user(request, done.format(self._count(count)), messages.SUCCESS)
        for reason, count in refusals.items():
            self.message_user(request, f"Skipped {self._count(count)}. {reason}", messages.WARNING)

    def _count(self, count: int) -> str:
        return f"{count:,} {self.opts.verbose_name}{'s' * (count != 1)}"


@admin.register(Conversation)
class ConversationAdmin(TidyAdmin):
    fields = ["id", "title", "state", "since", "creator", "workspace", "project", "open", "traces"]
    list_display = ["topic", "state", "since", "creator", "workspace", "project"]
    list_select_related = ["creator", "workspace", "project"]
    name_field, id_fields = "title", ["pk", "project"]
    search_help_text = "Its id, its project's, or words in the titles of the newest 10,000 listed."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(parent=None)

    def restore_one(self, row: Any, by: Any) -> None:
        restore_conversation(conversation=row, by=by)

    def purge_one(self, row: Any, by: Any) -> None:
        purging.purge_conversation(conversation=row, by=by)

    def conversations_in(self, rows: list[Any]) -> QuerySet[Conversation]:
        return Conversation.objects.filter(pk__in=[row.pk for row in rows])

    @admin.display(description="Conversation")
    def topic(self, conversation: Conversation) -> str:
        return Truncator(str(conversation)).chars(60)

    def traces(self, conversation: Conversation) -> str:
        runs = reverse("admin:conversations_run_changelist")
        return format_html('<a href="{}?q={}">Its runs</a>', runs, conversation.pk)


@admin.register(Project)
class ProjectAdmin(TidyAdmin):
    fields = ["id", "name", "state", "since", "creator", "workspace", "open", "linked", "contents"]
    list_display = ["name", "state", "since", "creator", "workspace"]
    list_select_related = ["creator", "workspace"]
    name_field, id_fields = "name", ["pk"]
    search_help_text = "Its id, or words in the names of the newest 10,000 listed."

    def restore_one(self, row: Any, by: Any) -> None:
        projects.restore_project(project=row, by=by)

    def purge_one(self, row: Any, by: Any) -> None:
        purging.purge_project(project=row, by=by)

    def conversations_in(self, rows: list[Any]) -> QuerySet[Conversation]:
        return Conversation.objects.filter(project__in=rows)

    @admin.display(description="Linked folder")
    def linked(self, project: Project) -> str:
        return str(project.folder or project.former_folder or "None")

    def contents(self, project: Project) -> str:
        conversations = reverse("admin:conversations_conversation_changelist")
        return format_html('<a href="{}?q={}">Its conversations</a>', conversations, project.pk)
