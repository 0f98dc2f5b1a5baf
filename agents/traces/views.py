"""The parts of a trace that its page fetches when a row is opened, and its short address."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.generic import RedirectView

from agents.traces.reading import read_trace, record_reading
from agents.traces.requests import as_sent
from conversations.models import Entry, Run
from conversations.statuses import MODEL_CALLS

to_trace = RedirectView.as_view(pattern_name="admin:conversations_run_change")


def span(request: HttpRequest, run_id: UUID, key: str) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id)
    for each in read_trace(run).spans:
        if each.anchor == key:
            record_reading(run, request.user, "span", span=key)
            return render(request, "admin/conversations/run/span.html", {"run": run, "span": each})
    raise Http404


def sent_request(request: HttpRequest, run_id: UUID, number: int) -> HttpResponse:
    reply = get_object_or_404(Entry, run=run_id, number=number, kind__in=MODEL_CALLS)
    assert reply.run
    record_reading(reply.run, request.user, "request", span=f"model-{number}")
    return render(request, "admin/conversations/run/request.html", {"shown": as_sent(reply)})
