"""Projects: their files, instructions, set-up, secrets and readers."""

import os

import pytest
from django.db import connection

from core import home, unprivileged
from sandboxes.models import PrivateHost
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import Project

pytestmark = pytest.mark.usefixtures("worker")


def make(person, **fields):
    return person.post("projects/", workspace=person.workspace_id, **{"name": "Shop"} | fields)[
        "id"
    ]


def prepared(person, project):
    def settled():
        state = person.get(f"projects/{project}/")
        return state["status"] != "preparing" and state

    return wait_until(settled)


def bash(person, conversation, command):
    person.talk(conversation, script({"calls": [call("bash", command=command)]}))
    return person.entries(conversation, "tool")[-1]["blocks"][1]["text"]


def chat(person, project):
    return person.start(project=project, permissions="auto")


def test_its_conversations_share_its_files_and_get_its_instructions(person, scripted):
    project = make(person, instructions="Answer in French.")
    first, second, outside = chat(person, project), chat(person, project), chat(person, None)
    bash(person, first, "echo shared > file")
    assert "Answer in French." in scripted.requests[-1].body["messages"][0]["content"]
    assert bash(person, second, "cat file") == "shared"
    assert "No such file" in bash(person, outside, "cat file")
    assert "French" not in str(scripted.requests[-1].body)
    rows = person.get(f"conversations/?project={project}")["results"]
    assert {row["id"] for row in rows} == {first, second}


def test_secrets_reach_commands_and_nothing_else(person, scripted):
    project = make(person, variables={"API_KEY": "hunter2-hunter2", "OLD": "x"})
    shown = person.do("PATCH", f"projects/{project}/", {"variables": {"OLD": None}})
    assert shown["variables"] == ["API_KEY"]
    said = bash(person, chat(person, project), "echo $API_KEY ${#API_KEY} ${OLD-unset}")
    assert said == "[secret API_KEY] 15 unset"
    with connection.cursor() as cursor:
        cursor.execute("SELECT p::text FROM workspaces_project p")
        assert "hunter2" not in str([cursor.fetchall(), shown, [r.body for r in scripted.requests]])
    bad = person.ask("PATCH", f"projects/{project}/", {"variables": {"A=B": "x"}})
    assert bad[0] == 400


def test_the_diff_on_a_card_holds_no_secret(person):
    project = make(person, variables={"API_KEY": "hunter2-hunter2"})
    bash(person, chat(person, project), "echo $API_KEY > .env; echo old >> .env")
    edit = script({"calls": [call("edit", path=".env", old="old", new="new")]})
    cards = str(person.talk(person.start(project=project), edit)["cards"])
    assert "[secret API_KEY]" in cards and "hunter2" not in cards


def test_a_cloned_project_is_edited_tested_in_the_background_and_put_back(person, git_server):
    sources = {"a.py": "A = 1\n", "b.py": "B = 1\n", "test_a.py": "import a, b\nassert a.A == 1\n"}
    project = make(person, git_url=git_server.add("shop", sources, token="right"))
    assert "Private hosts" in prepared(person, project)["log"]
    PrivateHost.objects.create(host=git_server.host)
    person.do("PATCH", f"projects/{project}/", {"git_token": "right"})
    assert prepared(person, project)["status"] == "ready"

    conversation = chat(person, project)
    calls = [call("edit", path=path, old="1", new="2") for path in sources]
    calls += [call("bash", command="python test_a.py && echo Passed", background=True)]
    person.talk(conversation, script({"calls": calls}, "Started."))
    (event,) = wait_until(lambda: person.entries(conversation, "task"))
    assert event["task"]["status"] == "succeeded"
    wait_until(lambda: not person.state(conversation)["run"])
    turn = (
        f"conversations/{conversation}/turns/{person.entries(conversation, 'outcome')[0]['number']}"
    )
    assert [file["path"] for file in person.get(f"{turn}/diff/")["results"]] == list(sources)
    person.post(f"{turn}/undo/")
    assert bash(person, conversation, "git diff --stat; cat a.py") == "A = 1"


def test_commands_wait_for_a_set_up_script_that_outlives_its_worker(person, worker, scripted):
    project = make(person, setup_script="echo once >> runs\r\nsleep 1\r\necho Ready")
    wait_until(lambda: Project.objects.exclude(boot="").exists())
    worker.crash()
    worker.start()
    assert bash(person, chat(person, project), "cat runs") == "once"
    state = person.get(f"projects/{project}/")
    assert (state["status"], state["log"]) == ("ready", "Ready")


def test_a_failed_set_up_says_why_and_a_corrected_one_runs(person):
    project = make(person, setup_script="no-such-program\necho went on")
    failed = prepared(person, project)
    assert (failed["status"], "went on" in failed["log"]) == ("failed", False)
    assert "command not found" in failed["log"]
    person.do("PATCH", f"projects/{project}/", {"setup_script": "true"})
    assert prepared(person, project)["status"] == "ready"


def test_a_personal_project_is_nobody_elses(person, teammate, outsider):
    project = make(teammate)
    for other in (person, outsider):
        assert other.get("projects/")["results"] == []
        body = {"workspace": other.workspace_id, "project": project}
        assert other.ask("POST", "conversations/", body)[0] == 404
        for method, path in (("GET", ""), ("PATCH", ""), ("POST", "sandbox/restart/")):
            assert other.ask(method, f"projects/{project}/{path}", {})[0] == 404
    opening = teammate.ask("PATCH", f"conversations/{chat(teammate, project)}/", {"open": True})
    assert opening[1]["code"] == "project_is_personal"


def test_an_open_project_sets_the_default_and_stays_open_while_others_are_in_it(person, teammate):
    project = make(person, open=True, opens_conversations=True)
    conversation = chat(teammate, project)
    assert person.state(conversation)["open"]
    assert not teammate.state(teammate.start(project=project, open=False))["open"]
    assert teammate.ask("PATCH", f"projects/{project}/", {"name": "Mine"})[0] == 403
    closing = person.ask("PATCH", f"projects/{project}/", {"open": False})
    assert closing[1]["code"] == "project_in_use"


def test_an_idle_conversation_moves_in_and_out(person, scripted):
    project, conversation = make(person), chat(person, None)
    path = f"conversations/{conversation}/"
    bash(person, conversation, "touch own")
    assert person.do("PATCH", path, {"project": project})["project"] == project
    assert bash(person, conversation, "touch theirs; ls") == "theirs"
    run = person.send(conversation, script({"words": 4, "gate": "reply"}))
    assert person.ask("PATCH", path, {"project": None})[1]["code"] == "busy"
    scripted.open_gate("reply")
    person.wait(run)
    person.do("PATCH", path, {"project": None})
    assert bash(person, conversation, "ls") == "own"


@pytest.mark.parametrize(
    "url",
    ["git@a.invalid:a/b.git", "file:///a", "https://u:p@a.invalid/a", "http://[", "http://a b/c"],
)
def test_only_a_plain_http_address_is_cloned(person, url):
    body = {"workspace": person.workspace_id, "name": "Repo", "git_url": url}
    assert person.ask("POST", "projects/", body)[0] == 400


def test_a_site_admin_allows_a_folder_and_one_project_works_in_it(person, teammate, tmp_path):
    def allow(who, path):
        return who.ask("POST", "folders/", {"workspace": who.workspace_id, "path": str(path)})

    (tmp_path / "inner").mkdir()
    (tmp_path / "there").write_text("already")
    if unprivileged.OWNER:
        os.chown(tmp_path, *unprivileged.OWNER)
    assert allow(person, tmp_path)[0] == 403
    person.user.site_admin = True
    person.user.save()
    folder = allow(person, tmp_path)[1]["id"]
    missing = (tmp_path / "missing", "relative", "/" + "x" * 300)
    for refused in ("/", "/etc", home.HOME, tmp_path / "inner", *missing):
        assert allow(person, refused)[0] == 400
    project = make(teammate, folder=folder)
    assert bash(teammate, chat(teammate, project), "echo new > made; cat there") == "already"
    assert (tmp_path / "made").read_text() == "new\n"
    body = {"workspace": person.workspace_id, "name": "Again", "folder": folder}
    assert person.ask("POST", "projects/", body)[1]["code"] == "folder_taken"
