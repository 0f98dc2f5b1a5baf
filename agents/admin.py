"""Runs in Django admin: a list to find one in, its trace, and Stop."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from agents.traces import figures, filters, views
from agents.traces.reading import find_run, read_trace, record_reading
from agents.traces.waterfall import lay_out
from conversations.models import Run
from conversations.runs import stop_run
from core.ids import id_in
from providers.admin_filters import ModelFilter

PAGE = "admin:conversations_run_change"
FULL_WIDTH = {"is_nav_sidebar_enabled": False}


@admin.register(Run)
class RunAdmin(admin.ModelAdmin[Run]):
    actions = ["stop"]
    list_display = ["started", "state", "topic", "starter", "model", "took", "used"]
    list_filter = [
        filters.StatusFilter,
        ModelFilter,
        filters.WorkspaceFilter,
        filters.PersonFilter,
        "created_at",
    ]
    list_select_related = ["starter", "conversation__workspace"]
    ordering = ["-created_at"]
    search_fields = ["id"]
    search_help_text = "Paste a run's id to open its trace, or a conversation's to list its runs."
    sortable_by = ()  # Sorting would read the whole table.

    class Media:
        css = {"all": ["traces/runs.css"]}

    def has_add_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("<uuid:run_id>/spans/<slug:key>/", guard(views.span), name="trace_span"),
            path(
                "<uuid:run_id>/requests/<int:number>/",
                guard(views.sent_request),
                name="trace_request",
            ),
            path("<uuid:run_id>/stop/", guard(require_POST(self.stop_view)), name="trace_stop"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if run := find_run(request.GET.get("q", "")):
            return redirect(PAGE, run.pk)
        return super().changelist_view(request, {"title": "Runs"} | FULL_WIDTH)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Run], search_term: str
    ) -> tuple[QuerySet[Run], bool]:
        if not search_term.strip():
            return queryset, False
        pasted = id_in(search_term)
        return queryset.filter(conversation=pasted) if pasted else queryset.none(), False

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if (run := find_run(object_id)) is None:
            self.message_user(request, f"No run has the id {object_id}.", messages.WARNING)
            return redirect("admin:conversations_run_changelist")
        record_reading(run, request.user, "trace")
        trace = read_trace(run)
        context = self.admin_site.each_context(request) | {
            "title": f"Run {run.pk}",
            "run": run,
            "trace": trace,
            "waterfall": lay_out(trace),
            **FULL_WIDTH,
        }
        return TemplateResponse(request, "admin/conversations/run/trace.html", context)

    def stop_view(self, request: HttpRequest, run_id: UUID) -> HttpResponse:
        run = get_object_or_404(Run, pk=run_id)
        self.stop(request, Run.objects.filter(pk=run.pk))
        return redirect(PAGE, run.pk)

    @admin.action(description="Stop selected runs")
    def stop(self, request: HttpRequest, queryset: QuerySet[Run]) -> None:
        active = list(queryset.filter(ended_at=None))
        for run in active:
            stop_run(run)
            self.log_change(request, run, "Stopped.")
        if active:
            self.message_user(request, f"Stopped {len(active)} run{'s' * (len(active) > 1)}.")
        else:
            self.message_user(request, "Nothing was still running.", messages.WARNING)

    @admin.display(description="Started (UTC)")
    def started(self, run: Run) -> str:
        return f"{run.created_at:%Y-%m-%d %H:%M:%S}"

    @admin.display(description="Status")
    def state(self, run: Run) -> str:
        why = run.error["message"] if run.error else ""
        return format_html('<span class="status {0}" title="{1}">{0}</span>', run.status, why)

    @admin.display(description="Conversation")
    def topic(self, run: Run) -> str:
        title = Truncator(str(run.conversation)).chars(48)
        return format_html("{}<small>{}</small>", title, run.conversation.workspace)

    def took(self, run: Run) -> str:
        return figures.duration(((run.ended_at or timezone.now()) - run.created_at).total_seconds())

    @admin.display(description="Usage")
    def used(self, run: Run) -> str:
        usage = run.usage
        return format_html("{}<small>{}</small>", figures.tokens(usage), figures.cost(usage))
