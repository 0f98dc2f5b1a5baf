"""A link adds one person, once, and never touches an account that exists."""

from django.contrib.auth.hashers import make_password
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.factories import PASSWORD, MemberFactory
from tests.people import Person
from tests.workspaces.test_members import address, together
from workspaces.models import AuditRecord, IdempotencyKey, Invitation, User

NEW = {"name": "Newcomer", "password": "a new good password"}


def path(who):
    return f"workspaces/{who.workspace_id}/invitations/"


def invite(who, email="New@example.com", role="member"):
    return who.post(path(who), email=email, role=role)["link"]


def accept(link, **fields):
    body = {"code": link.split("/")[-2], **fields}
    answer = Client().post("/api/v1/invitations/accept/", body, "application/json")
    return answer.status_code, answer.json()


def test_a_newcomer_sets_a_name_and_password_and_the_link_is_spent(client, person, monkeypatch):
    def hash_outside_a_transaction(password):
        assert not connection.in_atomic_block
        return make_password(password)

    monkeypatch.setattr("workspaces.people.make_password", hash_outside_a_transaction)
    body = {"email": "New@example.com", "role": "admin"}
    link = person.do("POST", path(person), body, **{"Idempotency-Key": "one"})["link"]
    kept = [person.get(path(person)), bytes(IdempotencyKey.objects.get().body)]
    kept += [*Invitation.objects.values(), *AuditRecord.objects.values()]
    assert link.split("/")[-2] not in str(kept)

    assert f"Join {person.workspace.name}" in client.get(link).text
    assert "too short" in client.post(link, NEW | {"password": "x"}).text
    assert client.post(link, NEW)["Location"] == f"/w/{person.workspace_id}"
    assert client.get("/api/v1/workspaces/").json()["results"][0]["role"] == "admin"
    assert User.objects.get(email="new@example.com").check_password(NEW["password"])
    assert Client().post(link, NEW).status_code == 404
    assert person.ask("POST", path(person), body)[1]["code"] == "already_member"


def test_an_existing_account_must_sign_in_as_itself(client, person, teammate, outsider):
    link = invite(person, outsider.user.email)
    assert "Sign in to accept" in client.post(link, NEW).text
    assert accept(link, **NEW)[1]["code"] == "wrong_account"
    client.force_login(teammate.user)
    assert "for somebody else" in client.post(link).text
    assert person.workspace.members.count() == 2

    outsider.post("invitations/accept/", code=link.split("/")[-2], **NEW)
    joined = person.workspace.members.get(user=outsider.user).user
    assert (joined.name, joined.check_password(PASSWORD)) == (outsider.user.name, True)


def test_of_people_who_use_links_at_once_one_gets_the_account(person, outsider):
    one, other = invite(person), invite(outsider)
    statuses = together(*(lambda link=link: accept(link, **NEW) for link in (one, one, other)))
    assert (statuses[0], set(statuses[1:]) <= {403, 404}) == (200, True)
    assert User.objects.get(name="Newcomer").memberships.count() == 1


def test_who_may_invite_and_what_ends_a_link(client, person, teammate, outsider):
    admin = Person(MemberFactory(workspace=person.workspace, role="admin"))
    owner = {"email": "new@example.com", "role": "owner"}
    asked = [who.ask("POST", path(person), owner)[0] for who in (outsider, teammate, admin)]
    assert (asked, teammate.ask("GET", path(person))[0]) == ([404, 403, 403], 403)

    for end in (
        lambda: invite(person),
        lambda: person.do("DELETE", f"{path(person)}{Invitation.objects.get().pk}/"),
        lambda: Invitation.objects.update(expires_at=timezone.now()),
        lambda: person.do("PATCH", address(admin), {"role": "member"}),
        lambda: person.do("DELETE", address(admin)),
    ):
        person.do("PATCH", address(admin), {"role": "admin"})
        link = invite(admin)
        assert client.get(link).status_code == 200
        end()
        assert (client.get(link).status_code, accept(link, **NEW)[0]) == (404, 404)
