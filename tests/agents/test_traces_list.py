"""Finding runs in Django admin, and who may."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from conversations.models import Entry, Run
from tests.factories import ConversationFactory, UserFactory

LIST = "/admin/conversations/run/"


@pytest.fixture(autouse=True)
def signed_in(db, client):
    client.force_login(UserFactory(site_admin=True))


def a_run(status="completed", model="small", **fields):
    conversation = ConversationFactory()
    return Run.objects.create(
        conversation=conversation,
        starter=conversation.creator,
        status=status,
        model=model,
        ended_at=None if status in ("queued", "waiting") else timezone.now(),
        **fields,
    )


def listed(client, **query):
    return set(client.get(LIST, query).context["cl"].result_list)


def test_a_pasted_id_opens_its_run_whatever_the_filters(client):
    run = a_run()
    for pasted in (f" \t{run.pk}\u00a0\n", run.pk.hex.upper(), f"Run {run.pk}."):
        answer = client.get(LIST, {"q": pasted, "status": "failed"}, follow=True)
        assert answer.context["run"] == run
    assert client.get(f"/admin/trace/{run.pk}/", follow=True).context["run"] == run


def test_other_searches_list_a_conversations_runs_or_nothing(client):
    run, _ = a_run(), a_run()
    assert listed(client, q=run.conversation_id) == {run}
    assert listed(client, q=uuid4()) == listed(client, q="not an id") == set()


def test_an_unknown_id_is_said_to_be_unknown(client):
    a_run()
    assert "No run has the id" in client.get(f"/admin/trace/{uuid4()}/", follow=True).text
    with pytest.raises(CommandError, match="No run has that id"):
        call_command("trace", "nonsense")


def test_runs_filter_by_status_model_workspace_person_and_date(client):
    waiting, large = a_run("waiting"), a_run("failed", "large")
    old = a_run(created_at=timezone.now() - timedelta(days=40))
    assert listed(client, status="waiting") == listed(client, status="active") == {waiting}
    assert listed(client, status="failed") == listed(client, model="large") == {large}
    assert listed(client, workspace=old.conversation.workspace_id) == {old}
    assert listed(client, person=large.starter_id, model="") == {large}
    assert listed(client, created_at__gte=timezone.now() - timedelta(days=7)) == {waiting, large}
    assert listed(client, model="\0") == set()
    assert client.get(LIST, {"person": "nobody"}).url == f"{LIST}?e=1"


def test_the_list_and_a_trace_take_a_fixed_number_of_queries(client, django_assert_num_queries):
    run, *_ = [a_run() for _ in range(10)]
    reply = {"kind": "reply", "seq": 1, "details": {"model": "scripted"}}
    Entry.objects.bulk_create(
        Entry(conversation=run.conversation, run=run, number=number, **reply)
        for number in range(500)
    )
    with django_assert_num_queries(7):
        assert len(listed(client)) == 10
    with django_assert_num_queries(7):
        assert client.get(f"{LIST}{run.pk}/change/").text.count("<details") == 501


def test_the_stop_action_stops_the_chosen_runs_that_are_active(client):
    runs = [a_run("queued"), a_run(), a_run("queued")]
    chosen = {"action": "stop", "_selected_action": [run.pk for run in runs[:2]]}
    assert "Stopped 1 run." in client.post(LIST, chosen, follow=True).text
    assert [Run.objects.get(pk=run.pk).status for run in runs] == ["stopped", "completed", "queued"]


def test_runs_cannot_be_added_or_deleted(client):
    assert client.get(f"{LIST}add/").status_code == 403
    assert client.post(f"{LIST}{a_run().pk}/delete/", {"post": "yes"}).status_code == 403


def test_only_site_admins_see_a_trace_or_stop_there(client):
    run = a_run("queued")
    client.force_login(run.starter)
    for path in ("change", "spans/queue-0", "requests/2", "stop"):
        assert client.post(f"{LIST}{run.pk}/{path}/").url.startswith("/admin/login/")
    assert client.get(LIST, {"q": run.pk}).url.startswith("/admin/login/")
