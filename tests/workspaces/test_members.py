"""Roles, and what ends when a member is removed."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from conversations.models import Message, Run, Task
from cubeplex.tasks import stop_the_departed
from tests.factories import MemberFactory, UserFactory
from tests.people import Person
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import AuditRecord, Member


def address(who):
    return f"workspaces/{who.workspace_id}/members/{who.user.pk}/"


def roles(workspace):
    return sorted(workspace.members.values_list("role", flat=True))


def together(*calls):
    """Return the statuses of calls that are made at the same moment."""
    start = Barrier(len(calls))

    def ask(each):
        try:
            connection.ensure_connection()
            start.wait()
            return each()[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return sorted(pool.map(ask, calls))


def test_each_role_changes_only_the_roles_that_it_grants(
    person, teammate, outsider, django_assert_num_queries
):
    admin = Person(MemberFactory(workspace=person.workspace, role="admin"))
    MemberFactory(workspace=person.workspace, role="owner", user=UserFactory(is_active=False))
    for who, whom, role, expected in [
        (outsider, teammate, "admin", "not_found"),
        (teammate, teammate, "admin", "permission_denied"),
        (teammate, admin, None, "permission_denied"),
        (admin, admin, "owner", "owners_only"),
        (admin, person, "member", "owners_only"),
        (admin, person, None, "owners_only"),
        (person, person, "admin", "last_owner"),
        (person, person, None, "last_owner"),
        (person, admin, "king", "invalid"),
        (admin, teammate, "admin", 200),
        (person, admin, "owner", 200),
        (person, person, None, 204),
    ]:
        status, answer = who.ask("PATCH" if role else "DELETE", address(whom), {"role": role})
        assert (answer["code"] if status >= 400 else status) == expected

    members = f"workspaces/{person.workspace_id}/members/"
    with django_assert_num_queries(3):
        assert len(teammate.get(members)["results"]) == 3
    (found,) = teammate.get(f"{members}?q={admin.user.email.upper()}")["results"]
    assert (found["id"], found["role"]) == (str(admin.user.pk), "owner")


def test_an_owner_remains_when_both_leave_or_unseat_each_other_at_once(person, teammate):
    for _ in range(3):
        Member.objects.update(role="owner")
        assert together(
            lambda: person.ask("PATCH", address(teammate), {"role": "admin"}),
            lambda: teammate.ask("PATCH", address(person), {"role": "admin"}),
        ) == [200, 403]
    Member.objects.update(role="owner")
    leaving = [lambda who=who: who.ask("DELETE", address(who)) for who in (person, teammate)]
    assert (together(*leaving), roles(person.workspace)) == ([204, 409], ["owner"])


def test_removal_ends_a_persons_work_there_and_leaves_the_rest(
    person, teammate, outsider, worker, web, monkeypatch
):
    monkeypatch.setattr("conversations.live.hub.outdated", lambda _: set())  # No slow way out.
    MemberFactory(user=teammate.user, workspace=outsider.workspace)
    project = teammate.post("projects/", workspace=person.workspace_id, name="Theirs", open=True)
    shared = teammate.start(open=True, permissions="auto")
    held = script({"words": 4, "gate": "never"})
    elsewhere = teammate.send(teammate.start(workspace=outsider.workspace_id), held)
    teammate.talk(shared, script({"calls": [call("bash", command="sleep 60", background=True)]}))
    run = teammate.send(shared, held)
    teammate.send(shared, "Theirs")
    person.send(shared, "Mine")
    socket = web.follow(teammate, shared)
    stream = web.open("http", f"conversations/{shared}/events/", teammate)
    socket.event("change"), stream.take(), stream.take()
    move = ("PATCH", f"conversations/{shared}/", {"project": project["id"]})
    assert person.ask(*move)[0] == 403

    person.do("DELETE", address(teammate))

    socket.event("close")
    wait_until(lambda: not stream.take().get("more_body"))
    assert teammate.ask("GET", f"conversations/{shared}/")[0] == 404
    assert (person.wait(run)["status"], person.queue(shared)) == ("stopped", ["Mine"])
    wait_until(lambda: Task.objects.get().status == "cancelled")
    assert teammate.get(f"runs/{elsewhere}/")["status"] in ("queued", "running")
    person.do(*move)
    person.do("PATCH", f"projects/{project['id']}/", {"name": "Ours"})
    hide = person.ask("PATCH", f"projects/{project['id']}/", {"open": False})
    assert hide[1]["code"] == "creator_left"


def test_the_scheduler_finishes_a_removal_that_was_cut_short(teammate, model):
    conversation = teammate.start()
    teammate.send(conversation, "First"), teammate.send(conversation, "Second")
    teammate.member.delete()
    stop_the_departed()
    assert (Run.objects.get().status, Message.objects.count()) == ("stopped", 0)


def test_django_admin_edits_members_under_the_same_rules(
    client, person, teammate, model, monkeypatch
):
    client.force_login(boss := UserFactory(site_admin=True))
    teammate.send(teammate.start(), "Under way")
    page = f"/admin/workspaces/workspace/{person.workspace_id}/change/"

    def save(*changes):
        form = {"name": "Ours", "max_permissions": "auto"}
        form |= {"members-TOTAL_FORMS": len(changes), "members-INITIAL_FORMS": 2}
        for index, change in enumerate(changes):
            form |= {f"members-{index}-{name}": value for name, value in change.items()}
        return client.post(page, form, follow=True).text

    owner = {"id": person.member.pk, "role": "owner"}
    member = {"id": teammate.member.pk, "role": "member"}
    assert "needs an owner" in save(owner | {"DELETE": "on"}, member)
    assert "needs an owner" in save(owner | {"role": "admin"}, member)
    deleting = client.post(f"/admin/workspaces/user/{person.user.pk}/delete/", {"post": "yes"})
    assert "protected" in deleting.text
    assert roles(person.workspace) == ["member", "owner"]

    save(owner | {"role": "admin"}, member | {"DELETE": "on"}, {"user": boss.pk, "role": "owner"})
    assert (roles(person.workspace), Run.objects.get().status) == (["admin", "owner"], "stopped")
    events = AuditRecord.objects.filter(actor=boss.email, action__startswith="member")
    assert {each.action for each in events} == {"member_added", "member_changed", "member_removed"}

    for limit, listed in [(2, True), (1, False)]:
        monkeypatch.setattr("cubeplex.adminsite.people.MEMBERS_SHOWN", limit)
        assert (f">{boss}</option>" in client.get(page).text) == listed
