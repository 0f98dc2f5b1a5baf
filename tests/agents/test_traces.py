"""A run's spans, on its page in Django admin and in the terminal."""

import json
from html import unescape
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from agents.tasks import render_request
from agents.traces.reading import read_trace
from conversations.models import Entry, Run
from providers.models import Model, Provider, Route
from tests.factories import UserFactory, served_model
from tests.scripted import call, script
from tests.services import wait_until

pytestmark = pytest.mark.usefixtures("worker")


@pytest.fixture
def site_admin(transactional_db):
    client = Client()
    client.force_login(UserFactory(site_admin=True))
    return client


@pytest.fixture
def short_jobs(loop, monkeypatch):
    """Has the test's worker answer `jobs.ask`."""
    tasks = {render_request.name: render_request}
    monkeypatch.setattr("agents.process.call", loop.run)
    monkeypatch.setattr("core.jobs.ask", lambda task, *args, **_: tasks[task](*args))


def spans(run):
    return read_trace(Run.objects.get(pk=run)).spans


def outline(run):
    return [(span.name, span.status) for span in spans(run)]


def part(site_admin, run, path):
    answer = site_admin.get(f"/admin/conversations/run/{run}/{path}/")
    assert answer.status_code == 200
    return answer.text


def request_in(html):
    return json.loads(unescape(html.partition('<pre tabindex="0">')[2].partition("</pre>")[0]))


def printed(*args):
    output = StringIO()
    call_command("trace", *args, stdout=output)
    return output.getvalue()


def test_a_trace_has_every_try_wait_approval_and_call_in_order(person):
    calls = [call("bash", command="echo $((6 * 7))"), call("bash", command="false")]
    run = person.talk(person.start(title=""), script({"fail": 500, "calls": calls}, "It is 42."))
    wait_until(lambda: ("Title", "done") in outline(run["id"]))
    person.answer(run["cards"][0])
    person.answer(run["cards"][1], "deny", reason="Not that.")
    person.wait(run["id"])

    found = spans(run["id"])
    assert outline(run["id"]) == [
        ("Queued", "done"),
        ("Model call", "failed"),
        ("Back-off", "done"),
        ("Model call, try 2", "done"),
        ("Approval", "approved"),
        ("Approval", "denied"),
        ("bash", "denied"),
        ("bash", "done"),
        ("Model call", "done"),
        ("Title", "done"),
    ]
    _, failed, backoff, second, approval, _, denied, ran, *_ = found
    assert (backoff.start, backoff.end) == (failed.end, second.start)
    assert "overloaded" in failed.error["raw"]
    assert 0 < second.first_token <= second.seconds
    assert approval.facts == {"Answered by": person.user.email}
    assert (denied.texts[-1], denied.seconds) == (("Reason", "Not that."), 0)
    assert (ran.texts[-1], ran.start > approval.end) == (("Result", "42"), True)
    counted = sum(span.usage["output"] for span in found if span.usage)
    assert counted == Run.objects.get().usage["output"]
    rows = printed(f" {run['id']}\n").partition("\nSPAN")[2].splitlines()[1:]
    assert [row.split()[0] for row in rows if row[0] != " "] == [span.key for span in found]


def test_a_lost_workers_call_is_shown_as_interrupted(person, scripted, worker):
    run = person.send(person.start(), script({"words": 10, "gate": "half"}))
    wait_until(lambda: "half" in scripted.held)
    assert outline(run)[1:] == [("Model call", "streaming")]
    worker.crash()
    scripted.open_gate("half")
    worker.start()
    person.wait(run)
    assert outline(run)[1:] == [("Model call", "interrupted"), ("Model call, try 2", "done")]


def test_a_run_is_stopped_from_its_page_in_the_middle_of_a_back_off(person, site_admin):
    run = person.send(person.start(), script({"fail": 429, "retry_after": 60}))
    wait_until(lambda: ("Back-off", "waiting") in outline(run))
    stop = f"/admin/conversations/run/{run}/stop/"
    assert stop in part(site_admin, run, "change")
    assert site_admin.get(stop).status_code == 405
    site_admin.post(stop)
    assert person.wait(run)["status"] == "stopped"
    assert outline(run)[-1] == ("Back-off", "stopped")
    assert stop not in part(site_admin, run, "change")


@pytest.mark.usefixtures("short_jobs")
@pytest.mark.parametrize(
    ("kind", "name"),
    [("anthropic", "claude-sonnet-4-6"), ("openai", "gpt-5.4"), ("openai-compatible", "local")],
)
def test_each_request_is_the_body_that_the_provider_received(
    person, scripted, site_admin, kind, name
):
    served_model(scripted, name, kind, window=30_000)
    conversation = person.start()
    look = {"think": "Look first.", "calls": [call("glob", pattern="*")]}
    person.talk(conversation, script(look, {"fail": "cut", "words": 6}), model=name, effort="high")
    failed = person.talk(conversation, script({"fail": "quota", "text": "Back again."}))
    person.post(f"runs/{failed['id']}/retry/")
    person.wait_idle(conversation)
    person.talk(conversation, script(look), effort="low")
    Provider.objects.update(
        kind="openai-compatible", dialect="kimi", base_url="http://127.0.0.1:9", api_key="new key"
    )
    Route.objects.update(name="renamed")
    Model.objects.update(window=1000)

    replies = Entry.objects.filter(kind="reply").order_by("number")
    shown = [request_in(part(site_admin, r.run_id, f"requests/{r.number}")) for r in replies]
    assert shown == [request.body for request in scripted.turn_requests]
    assert len(shown) == 7
    assert json.loads(printed(str(replies[1].run_id), "--request", "model-4")) == shown[1]


@pytest.mark.usefixtures("short_jobs")
def test_a_request_outlives_its_provider(person, scripted, site_admin):
    run = person.talk(person.start(), "Hello")["id"]
    Provider.objects.all().delete()
    html = part(site_admin, run, "requests/2")
    assert "has since been removed" in html
    assert request_in(html) == scripted.requests[0].body


def test_without_a_worker_the_request_is_provider_neutral(person, site_admin, monkeypatch):
    monkeypatch.setattr("agents.traces.requests.PATIENCE", 0.05)
    html = part(site_admin, person.talk(person.start(), "Hello")["id"], "requests/2")
    assert "No worker answered" in html
    assert request_in(html)["history"][0]["text"].endswith("Hello")


@pytest.mark.usefixtures("short_jobs")
def test_no_key_appears_even_when_the_provider_quotes_it(person, scripted, site_admin):
    key, scripted.key = scripted.key, "another"
    run = person.talk(person.start(), "Hello")["id"]
    pages = [part(site_admin, run, path) for path in ("change", "spans/model-2", "requests/2")]
    everything = "".join(pages) + printed(run, "--full") + str(list(Entry.objects.values()))
    assert "Incorrect API key provided: [API key]" in pages[1]
    assert key not in everything
    assert outline(run)[-1] == ("Model call", "failed")


@pytest.mark.usefixtures("short_jobs")
def test_a_models_text_is_never_markup_or_a_terminal_command(person, site_admin):
    text = "<u>\x1b[2J\x9b\r\u202e"
    step = {"text": text, "calls": [call("<u>", path=text)]}
    run = person.talk(person.start(title="<u>"), script(step))["id"]
    for path in ("change", "requests/4", *(f"spans/{span.key}" for span in spans(run)[:3])):
        html = part(site_admin, run, path)
        assert ("&lt;u&gt;" in html, "<u>" in html) == (True, False)
    for output in (printed(run), printed(run, "--full"), printed(run, "--request", "model-4")):
        assert "\\u001b[2J\\u009b" in output
        assert not set(output) & set("\x1b\x9b\r\u202e")
    with pytest.raises(CommandError, match="one of this run's model calls"):
        printed(run, "--request", "tool-3")
