"""Sign-ins and changes to settings reach the audit log, and secrets never do."""

import os

from core import unprivileged
from tests.factories import PASSWORD, UserFactory
from tests.workspaces.test_signing_in import run, sign_in
from workspaces.models import AuditRecord, SitePolicy, User

SECRET = "a-very-secret-value"


def taken():
    """Return the log in a few words a record, and empty it."""
    records = list(AuditRecord.objects.order_by("pk"))
    assert SECRET not in str([each.details for each in records])
    AuditRecord.objects.all().delete()
    return [
        f"{each.target_kind} {each.details['change']}"
        + (f" {' '.join(each.details['fields'])}" if each.details["change"] == "changed" else "")
        if each.action == "settings_changed"
        else each.action
        for each in records
    ]


def test_sign_ins_and_failures_are_recorded(client, person):
    gone = UserFactory(is_active=False)
    for email, password in [
        (f"{SECRET}@example.com", PASSWORD),
        (gone.email, PASSWORD),
        (person.user.email, SECRET),
        (person.user.email, PASSWORD),
    ]:
        sign_in(client, email, password)
    targets = [each.target_id for each in AuditRecord.objects.order_by("pk")]
    assert targets == ["", str(gone.pk), str(person.user.pk), str(person.user.pk)]
    assert taken() == ["sign_in_failed"] * 3 + ["signed_in"]


def test_every_kind_of_setting_records_the_fields_that_changed(person, teammate, tmp_path):
    if unprivileged.OWNER:
        os.chown(tmp_path, *unprivileged.OWNER)
    User.objects.filter(pk=person.user.pk).update(site_admin=True)
    here, workspace = f"workspaces/{person.workspace_id}/", {"workspace": person.workspace_id}

    def does(method, path, expected, /, **body):
        answer = person.do(method, path, body)
        assert set(AuditRecord.objects.values_list("actor", flat=True)) <= {person.user.email}
        assert taken() == expected
        return answer and f"{path}{answer.get('id')}/"

    assert teammate.ask("PATCH", "site/policy/", {"public_shares": True})[0] == 403
    person.do("PATCH", "site/policy/", {"public_shares": True, "purge_reserved": False})
    assert AuditRecord.objects.get().details["values"] == {"public_shares": True}
    assert (taken(), SitePolicy.current().public_shares) == (
        ["sitepolicy changed public_shares"],
        True,
    )
    does("PATCH", here, ["workspace changed name"], name="New", max_permissions="auto")
    does("PATCH", here, [], name="New")
    does("POST", "workspaces/", ["workspace added", "member_added"], name="Second")
    does("POST", "me/password/", ["user changed password"], current=PASSWORD, password=SECRET)
    does("PATCH", f"{here}network-presets/github/", ["allowedpreset added"], enabled=True)

    project = does("POST", "projects/", ["project added"], name="P", **workspace)
    does("PATCH", project, ["project changed open secrets"], open=True, variables={"A": SECRET})
    for path, body, (added, removed) in [
        ("tokens/", {"name": "CI"}, ("token_issued", "token_revoked")),
        (f"{here}invitations/", {"email": "a@example.com"}, ("invited", "invitation_revoked")),
        (f"{here}allowed-hosts/", {"host": "example.com"}, both("allowedhost")),
        ("folders/", {"path": str(tmp_path), **workspace}, both("serverfolder")),
        ("site/private-hosts/", {"host": "git.example.com"}, both("privatehost")),
    ]:
        does("DELETE", does("POST", path, [added], **body), [removed])

    address = {"base_url": "http://one.example/v1", "preset": "other"}
    provider = does("POST", "site/providers/", ["provider added"], api_key=SECRET, **address)
    does("PATCH", provider, ["provider changed api_key"], api_key=f"{SECRET}-2")
    route = {"provider": provider.split("/")[-2], "name": "m"}
    model = does("POST", "site/models/", ["model added"], window=8000, **route)
    does("PATCH", model, ["model changed label"], label="M", routes=[route])
    does("PATCH", model, ["model changed served_by"], routes=[route | {"name": "n"}])
    does("DELETE", provider, ["provider removed", "model removed"])


def both(kind):
    return f"{kind} added", f"{kind} removed"


def test_management_commands_are_recorded_without_an_actor(db, monkeypatch):
    monkeypatch.setenv("KEY", SECRET)
    run("adduser", "a@example.com", "--password", SECRET, "--token")
    run("adduser", "a@example.com", "--admin")
    run("addmodel", "m", "--kind", "openai", "--api-key-env", "KEY", "--window", "8000")
    assert not AuditRecord.objects.exclude(actor="").exists()
    assert taken() == [
        *("user added", "workspace added", "member_added", "token_issued"),
        *("user changed site_admin", "provider added", "model added"),
    ]
