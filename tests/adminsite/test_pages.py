"""Django admin's index, its search box, and the bounds on every list."""

from uuid import uuid4

from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from conversations.shares.models import Share
from tests.adminsite.rows import one_of_each
from workspaces import audit
from workspaces.models import AuditAction, AuditRecord, Workspace


def page_of(row):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def services(client):
    return [each.alive for each in client.get("/admin/").context["services"]]


def test_the_index_counts_runs_and_says_what_is_down(client, monkeypatch, tmp_path):
    monkeypatch.setattr("sandboxes.client.HOST_SOCKET", tmp_path / "no-host.sock")
    made = [one_of_each(status) for status in ("running", "waiting", "waiting", "failed")]
    one_of_each()
    groups = client.get("/admin/").context["groups"]
    assert [each.count for each in groups] == ["1", "0", "2", "1"]
    listed = client.get(f"/admin/conversations/run/?{groups[3].query}").context["cl"].result_list
    assert list(listed) == groups[3].newest == [made[3].run]
    assert services(client) == [False, False]


def test_the_index_sees_a_worker_and_the_sandbox_host(worker, client):
    assert services(client) == [True, True]


def test_any_id_leads_to_its_page(client):
    def found(pasted):
        return client.get("/admin/find/", {"q": pasted}).url

    made = one_of_each()
    for name in ("run", "conversation", "project", "workspace", "person", "share", "token"):
        row = getattr(made, name)
        assert found(f" https://example.com/x/{row.pk}?entry=3 ") == page_of(row)
        assert 'aria-label="Find by id"' in client.get(page_of(row)).text
    assert found(f"/c/{made.conversation.pk}/{made.card().pk.hex}/{uuid4()}") == page_of(made.run)
    assert found(made.attachment.pk) == page_of(made.conversation)
    made.attachment.conversations.clear()
    assert found(made.attachment.pk) == found(made.person.email.upper()) == page_of(made.person)

    audit.record(AuditAction.PURGED, by=None, target=(gone := Workspace()))
    assert len(client.get(found(gone.pk)).context["cl"].result_list) == 1
    for pasted, told in ((uuid4(), "Nothing has the id"), ("\0%'", "holds no id")):
        assert told in client.get(found(pasted)).text
    client.force_login(made.person)
    assert found(made.run.pk).startswith("/admin/login/")


def test_no_page_asks_more_as_tables_grow_or_counts_without_a_limit(client):
    def queries(path):
        with CaptureQueriesContext(connection) as asked:
            assert client.get(path).status_code == 200, path
        for sql in (each["sql"] for each in asked):
            assert "LIMIT" in sql or not ("COUNT(" in sql or "DISTINCT" in sql), (path, sql)
        return len(asked)

    made = one_of_each("failed")
    lists = [f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in admin.site._registry]
    details = [page_of(row) for row in (made.workspace, made.project, made.conversation)]
    paths = ["/admin/", *lists, *details, page_of(made.person).replace("change", "delete")]
    before = {path: queries(path) for path in paths}
    for _ in range(3):
        one_of_each("failed", workspace=made.workspace)
    assert [path for path in paths if queries(path) > before[path]] == []


def test_a_filter_with_too_many_choices_takes_a_pasted_id(client, monkeypatch):
    monkeypatch.setattr("core.admin_lists.MenuFilter.most", 1)
    made, _ = one_of_each(), one_of_each()
    page = client.get("/admin/conversations/run/", {"person": f" {made.person.pk}"})
    assert "Paste an id" in page.text and list(page.context["cl"].result_list) == [made.run]


def test_a_site_admin_revokes_any_link(client, site_admin):
    first, second = one_of_each().share, one_of_each().share
    chosen = {"action": "revoke_selected", "_selected_action": [first.pk]}
    client.post("/admin/conversations/share/", chosen)
    client.post(f"/admin/conversations/share/{second.pk}/delete/", {"post": "yes"})
    assert not Share.objects.exists()
    assert AuditRecord.objects.filter(action="unshared", actor_id=site_admin.pk).count() == 2
