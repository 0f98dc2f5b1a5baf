"""What the audit log records of site admins, and how they read it."""

from io import StringIO

from django.contrib.admin.models import LogEntry
from django.core.management import call_command

from conversations.models import Entry
from sandboxes.models import PrivateHost
from tests.adminsite.rows import one_of_each
from workspaces.models import AuditRecord

LOG = "/admin/workspaces/auditrecord/"


def test_every_reading_of_anothers_conversation_is_recorded(client, site_admin, monkeypatch):
    monkeypatch.setattr("agents.traces.views.as_sent", lambda reply: None)
    theirs, own = one_of_each(), one_of_each(user=site_admin)
    for made in (theirs, own):
        Entry.objects.filter(pk=made.entry.pk).update(
            kind="reply", run=made.run, details={"model": "scripted"}
        )
        for view in ("change", "change", "spans/model-1", "requests/1"):
            assert client.get(f"/admin/conversations/run/{made.run.pk}/{view}/").status_code == 200
    call_command("trace", str(theirs.run.pk), stdout=StringIO())

    readings = AuditRecord.objects.filter(action="read").order_by("pk")
    assert [(each.actor, each.details["view"]) for each in readings] == [
        *((site_admin.email, view) for view in ("trace", "trace", "span", "request")),
        ("", "manage.py trace"),
    ]
    assert {each.target_id for each in readings} == {str(theirs.conversation.pk)}
    assert "private title" not in str(readings.values())


def test_changes_in_django_admin_are_recorded(client, site_admin):
    hosts = "/admin/sandboxes/privatehost/"
    client.post(f"{hosts}add/", {"host": "one.example"})
    pk = PrivateHost.objects.get().pk
    for _ in range(2):  # The second changes nothing.
        client.post(f"{hosts}{pk}/change/", {"host": "two.example"})
    history = client.get(f"{hosts}{pk}/history/").url
    client.post(hosts, {"action": "delete_selected", "_selected_action": pk, "post": "yes"})

    assert [(r.action, r.details) for r in client.get(history).context["cl"].result_list] == [
        ("admin_deleted", {"name": "two.example"}),
        ("admin_changed", {"name": "two.example", "change": "Changed Host"}),
        ("admin_added", {"name": "one.example"}),
    ]
    assert not LogEntry.objects.exists()


def test_the_log_is_filtered_in_admin_and_rest_and_never_changed(client):
    made, _ = one_of_each(), one_of_each()
    record = AuditRecord.objects.get(action="shared", actor_id=made.person.pk)
    for query in (
        {"q": made.person.email},
        {"q": f"/c/{made.conversation.pk}"},
        {"person": made.person.pk, "action__exact": "shared"},
        {"workspace": made.workspace.pk},
    ):
        assert list(client.get(LOG, query).context["cl"].result_list) == [record]
    assert "Shared" in client.get(f"{LOG}{record.pk}/change/").text
    for path in ("add", f"{record.pk}/change", f"{record.pk}/delete"):
        assert client.post(f"{LOG}{path}/", {"post": "yes"}).status_code == 403

    def rest(**query):
        return [each["id"] for each in client.get("/api/v1/site/audit/", query).json()["results"]]

    assert rest(actor=made.person.pk) == rest(target=made.conversation.pk) == [record.pk]
    assert rest(workspace=made.workspace.pk, since=record.created_at.isoformat()) == [record.pk]
    assert rest(action="shared")[1:] == [record.pk]
    assert rest(action="shared", until=record.created_at.isoformat()) == []
    assert client.get("/api/v1/site/audit/", {"action": "other"}).status_code == 400
    assert client.get("/api/v1/site/audit/", {"until": "2000-01-01T00:00+18:35"}).status_code == 200
    assert client.get("/api/v1/site/audit/", {"since": "0001-01-01T00:00+01:00"}).status_code == 400
    client.force_login(made.person)
    assert client.get("/api/v1/site/audit/").status_code == 403
