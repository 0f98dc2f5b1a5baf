"""A token's scopes, expiry and last use, and service tokens."""

from copy import copy
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import IntegrityError
from django.utils import timezone

from core.errors import RefusalError
from core.relay import NO_ACCESS
from tests.factories import MemberFactory
from tests.permissions.rules import LIVE, RULES
from workspaces.access import workspace_of
from workspaces.members import add_member
from workspaces.models import AuditRecord, Member, Token, User, Workspace
from workspaces.scopes import READS, WRITES, scope_needed


def holder(maker, path="tokens/", **terms):
    """Return a caller who has a new token."""
    made, caller = maker.post(path, **{"name": "CI"} | terms), copy(maker)
    caller.token, caller.made = made["secret"], made
    return caller


def in_days(days):
    return (timezone.now() + timedelta(days=days)).isoformat()


def test_scopes_list_only_real_calls_and_any_other_needs_all():
    assert {*RULES, *(("GET", route) for route in LIVE)} >= READS | WRITES
    assert {method for method, _ in READS} == {"GET"}
    for path in ("new/", "conversations/new/", f"conversations/{uuid4()}/new/"):
        assert scope_needed("GET", f"/api/v1/{path}") == "all"
    assert scope_needed("POST", "/api/openai/v1/chat/completions") == "openai"


def test_scopes_hold_on_rest_streams_and_sockets(person, model, web):
    chat = f"conversations/{person.start()}/"
    calls = [("GET", chat), ("POST", f"{chat}messages/", {"text": "Hi"}), ("GET", "tokens/")]
    for scope, statuses in {
        "openai": [403, 403, 403],
        "read": [200, 403, 403],
        "write": [200, 202, 403],
        "all": [200, 202, 200],
    }.items():
        caller = holder(person, scopes=[scope])
        assert [caller.ask(*call)[0] for call in calls] == statuses
        assert web.open("http", f"{chat}events/", caller).take()["status"] == statuses[0]
        socket = web.follow(caller, chat.split("/")[1])
        assert (socket.event("change", "close")["type"] == "change") == (scope != "openai")
    reader = holder(person, scopes=["read"])
    status, refusal = reader.ask("POST", f"{chat}previews/", {"port": 80})
    assert (status, refusal["code"]) == (403, "insufficient_scope")
    assert "write" in refusal["message"]
    screen = web.open("websocket", f"{chat}desktop/screen/", reader)
    assert screen.event("close")["code"] == NO_ACCESS


def test_a_token_makes_no_stronger_or_longer_lived_one(person):
    services = f"workspaces/{person.workspace_id}/service-tokens/"
    brief, plain = holder(person, scopes=["all"], expires_at=in_days(1)), holder(person)
    for path in ("tokens/", services):
        assert plain.ask("POST", path, {"name": "More"})[0] == 403
        assert brief.ask("POST", path, {"name": "More", "expires_at": in_days(2)})[0] == 403
        assert holder(brief, path, expires_at=None).made["expires_at"] == brief.made["expires_at"]
        for bad in ({"expires_at": in_days(-1)}, {"scopes": []}, {"scopes": ["root"]}):
            assert person.ask("POST", path, {"name": "Bad", **bad})[0] == 400


def test_a_misspelt_limit_makes_no_token(person):
    before = Token.objects.count()
    for path in ("tokens/", f"workspaces/{person.workspace_id}/service-tokens/"):
        for name, value in {"scope": ["read"], "expires_in": 60}.items():
            status, refusal = person.ask("POST", path, {"name": "CI", name: value})
            assert (status, list(refusal["fields"])) == (400, [name])
    assert Token.objects.count() == before


def test_a_token_names_a_workspace_and_a_mode_and_notes_its_use(person, outsider):
    second = person.post("workspaces/", name="Second")["id"]
    plain, named = holder(person), holder(person, workspace=second, permissions="auto")
    older = MemberFactory(user=person.user).workspace
    Workspace.objects.filter(pk=older.pk).update(created_at=in_days(-1))
    tokens = [Token.objects.get(pk=each.made["id"]) for each in (plain, named)]
    assert [(str(workspace_of(each).pk), each.permissions) for each in tokens] == [
        (person.workspace_id, "read_only"),
        (second, "auto"),
    ]
    assert (
        person.ask("POST", "tokens/", {"name": "a", "workspace": outsider.workspace_id})[0] == 404
    )
    plain.get("me/")
    listed = person.get("tokens/")["results"]
    assert [bool(each["last_used_at"]) for each in listed[:2]] == [False, True]


def test_an_expired_or_revoked_token_ends_its_streams(person, web):
    chat, expiring, revoked = person.start(), holder(person), holder(person)
    sockets = [web.follow(each, chat) for each in (expiring, revoked)]
    streams = [web.open("http", f"conversations/{chat}/events/", c) for c in (expiring, revoked)]
    for socket, stream in zip(sockets, streams, strict=True):
        socket.event("change")
        assert stream.take()["status"] == 200
        assert stream.take()["more_body"]
    Token.objects.filter(pk=expiring.made["id"]).update(expires_at=timezone.now())
    person.do("DELETE", f"tokens/{revoked.made['id']}/")
    web.recheck()
    for socket, stream in zip(sockets, streams, strict=True):
        socket.event("close")
        assert not stream.take().get("more_body")
    status, refusal = expiring.ask("GET", "me/")
    assert (status, "expired" in refusal["message"]) == (401, True)


def test_a_service_outlives_its_maker_and_its_token(person, teammate, model):
    here = f"workspaces/{person.workspace_id}/"
    path, private = f"{here}service-tokens/", person.start()
    service = holder(person, path)
    chat = service.start()
    assert service.ask("GET", f"conversations/{private}/")[0] == 404
    assert len(person.get(f"{here}members/")["results"]) == 2
    Member.objects.filter(user=teammate.user).update(role="owner")
    teammate.do("DELETE", f"{here}members/{person.user.pk}/")
    assert service.state(chat)["id"] == chat
    service.do("PATCH", f"conversations/{chat}/", {"open": True})
    run = service.send(chat, "Hello")
    teammate.do("DELETE", f"{path}{service.made['id']}/")
    assert teammate.get(f"runs/{run}/")["status"] == "stopped"
    assert teammate.state(chat)["assignee"] is None
    assert (service.ask("GET", "me/")[0], person.workspace.members.count()) == (401, 1)
    holder(teammate, path).do("PATCH", f"conversations/{chat}/", {"open": False})
    assert holder(teammate, path, name="Other").ask("GET", f"conversations/{chat}/")[0] == 404
    records = AuditRecord.objects.filter(target_id=service.made["id"]).order_by("pk")
    assert [(each.action, each.actor_id, each.workspace_id) for each in records] == [
        ("token_issued", person.user.pk, person.workspace.pk),
        ("token_revoked", teammate.user.pk, person.workspace.pk),
    ]


def test_a_service_stays_a_plain_member_without_a_password(person, outsider, client):
    here = f"workspaces/{person.workspace_id}/"
    assert person.ask("POST", f"{here}service-tokens/", {"name": "a", "scopes": ["all"]})[0] == 400
    made = holder(person, f"{here}service-tokens/").made
    service = person.workspace.services.get()
    assert person.ask("PATCH", f"{here}members/{service.pk}/", {"role": "owner"})[0] == 404
    with pytest.raises(RefusalError, match="is a service"):
        add_member(workspace=outsider.workspace, user=service, role="member", by=None)
    client.force_login(MemberFactory(user__site_admin=True).user)
    assert client.get(f"/admin/workspaces/user/{service.pk}/password/").status_code == 403
    assert b"A service of" in client.get("/admin/workspaces/token/").content
    client.post(f"/admin/workspaces/token/{made['id']}/delete/", {"post": "yes"})
    assert not service.memberships.exists()
    with pytest.raises(IntegrityError, match="plain_services"):
        User.objects.filter(pk=service.pk).update(password="md5$a$b")
