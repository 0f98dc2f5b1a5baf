"""The first admin, passwords, tokens and `adduser`."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from tests.factories import PASSWORD
from workspaces.models import Token, User
from workspaces.welcome import welcome_path

pytestmark = pytest.mark.django_db
FORM = {"name": "First", "email": "First@Example.com", "password": PASSWORD, "workspace": "Ours"}


def run(*args):
    call_command(*args, stdout=(output := StringIO()))
    return output.getvalue()


def sign_in(client, email, password):
    client.post("/accounts/login/", {"login": email, "password": password})
    return client.get("/api/v1/me/").status_code == 200


def test_the_welcome_link_makes_one_admin_who_owns_a_workspace(client):
    link = run("welcome").split()[-1]
    assert client.post(link, FORM).status_code == 302
    assert client.get("/api/v1/me/").json()["site_admin"]
    (workspace,) = client.get("/api/v1/workspaces/").json()["results"]
    assert (workspace["name"], workspace["role"]) == ("Ours", "owner")
    assert Client().post(link, FORM | {"email": "second@example.com"}).status_code == 404
    assert (User.objects.get().email, run("welcome")) == ("first@example.com", "")


def test_a_forged_link_or_a_weak_password_makes_nobody(client):
    assert client.post("/welcome/guess/", FORM).status_code == 404
    assert b"too short" in client.post(welcome_path(), FORM | {"password": "x"}).content
    assert not User.objects.exists()


def test_a_password_signs_in_whatever_the_emails_case(client):
    password = run("adduser", "someone@example.com").split()[-1]
    assert not sign_in(client, "someone@example.com", "wrong")
    assert sign_in(client, "SomeOne@Example.com", password)


def test_sign_up_is_closed_and_the_app_asks_to_sign_in(client):
    client.post("/accounts/signup/", {"email": "new@example.com", "password1": PASSWORD})
    assert not User.objects.exists()
    assert client.get("/")["Location"].startswith("/accounts/login/")


def test_nobody_can_change_their_own_email_or_ask_for_mail(client, person):
    client.force_login(person.user)
    for action in ("action_add", "action_primary"):
        client.post("/accounts/email/", {"email": "colleague@example.com", action: ""})
    assert User.objects.get().email == person.user.email
    reset = client.post("/accounts/password/reset/", {"email": person.user.email})
    assert (reset.status_code, b"Ask a site admin" in reset.content) == (403, True)


def test_adduser_prints_a_token_last_and_keeps_only_its_digest(client):
    token = run("adduser", "a@example.com", "--workspace", "Ours", "--token").splitlines()[-1]
    run("adduser", "A@example.com", "--admin")
    me = client.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).json()
    assert (me["email"], me["site_admin"]) == ("a@example.com", True)
    assert token not in str(Token.objects.values().get())
    assert client.get("/api/v1/me/", headers={"Authorization": "Bearer x"}).status_code == 401


def test_adduser_refuses_a_bad_email():
    with pytest.raises(CommandError, match="valid email"):
        run("adduser", "nobody")
    assert not User.objects.exists()


def test_a_session_must_send_its_csrf_token(person):
    client = Client(enforce_csrf_checks=True)
    client.force_login(person.user)
    assert client.patch("/api/v1/me/", {}, "application/json").status_code == 403


def test_a_person_changes_their_preferences_but_not_their_rights(person):
    me = person.do("PATCH", "me/", {"time_zone": "Asia/Tokyo", "site_admin": True})
    assert (me["time_zone"], me["site_admin"]) == ("Asia/Tokyo", False)
    assert person.ask("PATCH", "me/", {"time_zone": "../etc"})[0] == 400
    assert person.do("PATCH", "me/", {"email": "other@example.com"}) == me


def test_only_a_workspaces_admins_can_cap_it(person, teammate, outsider):
    request = ("PATCH", f"workspaces/{person.workspace_id}/", {"max_permissions": "ask"})
    assert [who.ask(*request)[0] for who in (outsider, teammate, person)] == [404, 403, 200]


def test_django_admin_is_for_site_admins(client, person):
    client.force_login(person.user)
    pages = [
        "",
        "workspaces/user/",
        "workspaces/user/add/",
        f"workspaces/user/{person.user.pk}/change/",
    ]
    assert {client.get(f"/admin/{page}").status_code for page in pages} == {302}
    User.objects.update(site_admin=True)
    assert {client.get(f"/admin/{page}").status_code for page in pages} == {200}


def test_a_new_password_needs_the_old_and_signs_out_other_browsers_only(client, person):
    other, new = Client(), " another good password "
    client.force_login(person.user)
    other.force_login(person.user)

    def change(current, password):
        body = {"current": current, "password": password}
        return client.post("/api/v1/me/password/", body, "application/json")

    assert change("wrong", new).json()["code"] == "wrong_password"
    assert "too short" in change(PASSWORD, "x").json()["message"]
    assert change(PASSWORD, new).status_code == 204
    assert [each.get("/api/v1/me/").status_code for each in (client, other)] == [200, 401]
    assert sign_in(other, person.user.email, new)
    assert [change("guess", PASSWORD).status_code for _ in range(6)][-1] == 429


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(person, teammate):
    request, key = (
        ("POST", "tokens/", {"name": "CI", "scopes": ["all"]}),
        {"Idempotency-Key": "one"},
    )
    made = person.do(*request, **key)
    bearer = {"Authorization": f"Bearer {made['secret']}"}
    assert person.do(*request, **key) == made | {"secret": None}
    listed = person.do("GET", "tokens/", **bearer)["results"]
    assert ([each["name"] for each in listed], "secret" in listed[0]) == (["CI", "Test"], False)
    revoke = ("DELETE", f"tokens/{made['id']}/")
    assert [who.ask(*revoke)[0] for who in (teammate, person)] == [404, 204]
    assert person.ask("GET", "me/", **bearer)[0] == 401


def test_an_admin_creates_a_workspace_and_a_member_cannot(person, teammate):
    assert teammate.ask("POST", "workspaces/", {"name": "Mine"})[0] == 403
    assert person.ask("POST", "workspaces/", {"name": " "})[0] == 400
    made = person.post("workspaces/", name="Second")
    assert (made["role"], person.get("workspaces/")["results"][1]) == ("owner", made)
