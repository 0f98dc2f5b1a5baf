"""Archiving all in a project, and removing, restoring and purging one."""

import os

from agents.models import Prompt
from conversations.models import Conversation
from core import unprivileged
from cubeplex.tidying import erasing, purging
from sandboxes.instances import Instance
from tests.factories import ConversationFactory
from tests.scripted import call, script
from tests.services import find_process, wait_until
from tests.tidying.test_archiving_and_deleting import code, listed
from tests.tidying.test_purging import places_holding
from tests.workspaces.test_projects import make
from workspaces.models import Project, ServerFolder


def test_archive_all_takes_what_the_person_may_a_batch_at_a_time(person, teammate, monkeypatch):
    monkeypatch.setattr("cubeplex.tidying.views.AT_ONCE", 1)
    project = make(person, open=True)
    others, elsewhere = person.start(project=project, open=True), teammate.start()
    theirs = {teammate.start(project=project), teammate.start(project=project, open=True)}
    stakes = teammate.get(f"projects/{project}/tidying/")
    assert (stakes["archive"]["conversations"], stakes["remove"]) == (2, None)
    assert [teammate.post(f"projects/{project}/archive/")["more"] for _ in theirs] == [True, False]
    assert set(listed(teammate)) == {others, elsewhere}
    teammate.post(f"conversations/{elsewhere}/archive/")
    archive = teammate.get(f"archived/?workspace={person.workspace_id}&project={project}")
    assert {row["id"] for row in archive["results"]} == theirs


def test_a_project_goes_and_comes_back_with_its_conversations_and_spares_its_folder(
    person, teammate, admin, worker, tmp_path
):
    if unprivileged.OWNER:
        os.chown(tmp_path, *unprivileged.OWNER)
    folder = str(ServerFolder.objects.create(workspace=person.workspace, path=tmp_path).pk)
    project = make(person, folder=folder, open=True, instructions="zq8marker")
    earlier, theirs = (teammate.start(project=project, permissions="auto") for _ in range(2))
    command = "echo made > file; sleep 7103 >/dev/null 2>&1 &"
    teammate.talk(theirs, script({"calls": [call("bash", command=command)]}, "Done."))
    wait_until(lambda: find_process("sleep 7103"))
    teammate.do("DELETE", f"conversations/{earlier}/")

    assert code(teammate, "DELETE", f"projects/{project}/") == "not_yours"
    person.do("DELETE", f"projects/{project}/")
    assert (listed(teammate), teammate.get("projects/")["results"]) == ([], [])
    assert not find_process("sleep 7103")
    assert "Restore the project first" in admin.act("conversation", "restore", theirs)
    successor = make(person, folder=folder)
    assert "Another project now uses" in admin.act("project", "restore", project)
    person.do("DELETE", f"projects/{successor}/")
    assert "Restored 1 project" in admin.act("project", "restore", project)
    assert listed(teammate) == [theirs]
    assert teammate.get(f"conversations/{theirs}/files/text/?path=file")["text"] == "made\n"

    teammate.do("DELETE", f"conversations/{theirs}/")
    person.do("PATCH", f"projects/{project}/", {"open": False})
    assert "has become personal" in admin.act("conversation", "restore", theirs)

    assert "2 conversations" in admin.act("project", "purge", project, successor)
    admin.act("project", "purge", project, successor, confirmed="")
    erasing.finish_purges()
    assert not Project.objects.exists() and not Conversation.objects.exists()
    assert not Instance(project).folder.exists() and not places_holding("zq8marker")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("file", "made\n")]


def test_admin_lists_filter_and_search_in_a_fixed_number_of_queries(
    person, admin, django_assert_max_num_queries
):
    place = {"workspace": person.workspace, "creator": person.user}
    project = Project.objects.create(name="Shop", **place)
    ConversationFactory.create_batch(20, project=project, **place)
    day = "2020-01-01T00:00Z"
    shelved = ConversationFactory(title="Old <b>plans", archived_at=day, **place)
    ConversationFactory(title="Binned", archived_at=day, deleted_at=day, **place)
    for query, total in {
        "": "22 conversations",
        "?state=archived": "1 conversation ",
        f"?state=deleted&person={person.user.pk}": "1 conversation ",
        "?q=PLANS+old": "1 conversation ",
        f"?q={project.pk}": "20 conversations",
        "?q=nothing&state=nonsense": "0 conversations",
    }.items():
        with django_assert_max_num_queries(6):
            assert f" {total}" in " ".join(admin.page("conversation", query).split())
    assert "Old &lt;b&gt;plans" in admin.page("conversation", f"{shelved.pk}/change/")
    assert "Shop" not in admin.page("project", "?state=deleted")


def test_a_purged_project_leaves_no_instructions_under_any_name(person, worker):
    project = make(person, instructions="zq9first")
    stayed, left = person.start(project=project), person.start(project=project)
    person.talk(stayed, "Hello")
    person.do("PATCH", f"projects/{project}/", {"name": "Renamed", "instructions": "zq9second"})
    person.talk(left, "Hello")
    person.do("PATCH", f"conversations/{left}/", {"project": None})

    purging.purge_project(project=Project.objects.get(), by=person.user)
    erasing.finish_purges()
    assert Prompt.objects.get().instructions.endswith("zq9second")
    purging.purge_conversation(conversation=Conversation.objects.get(), by=person.user)
    erasing.finish_purges()
    assert not Prompt.objects.exists()
