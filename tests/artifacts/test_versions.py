"""Presenting artifacts, their versions, previews and downloads, and who may see them."""

import io
import zipfile

import pytest
from django.test import Client

from artifacts.models import Version
from conversations.models import Entry, Run
from tests.scripted.steps import call, script

SITE = """mkdir -p site/js site/node_modules; cd site; echo '<h1>Hi</h1>' > index.html
echo 'go()' > 'js/报告 1.js'; echo secret > .env; touch node_modules/x"""


@pytest.fixture
def chat(person, worker):
    return person.start(permissions="auto")


def present(person, chat, command, path, **arguments):
    calls = [call("bash", command=command), call("present", path=path, **arguments)]
    person.talk(chat, script({"calls": calls}, "Done."))
    return person.entries(chat, "tool")[-1]


def download(person, chat, query=""):
    address = f"/api/v1/conversations/{chat}/artifacts/1/download/{query}"
    return Client().get(address, headers={"Authorization": f"Bearer {person.token}"})


def library(person, query=""):
    return [(row["title"], row["version"]) for row in person.get(f"artifacts/{query}")["results"]]


def test_only_changed_content_makes_a_new_version(person, chat):
    versions = [
        present(person, chat, f"echo 'a;{n}' > t.csv", path, title="Totals")["artifact"]["version"]
        for n, path in ((1, "t.csv"), (1, "./t.csv"), (2, "/workspace/t.csv"))
    ]
    assert versions == [1, 1, 2]
    assert download(person, chat, "?version=1").content == b"a;1\n"
    assert download(person, chat).content == b"a;2\n"
    assert download(person, chat, "?version=3").status_code == 404
    preview = person.get(f"conversations/{chat}/artifacts/1/preview/")
    assert preview["sheets"][0]["rows"] == [["a", "2"]]
    turn = person.entries(chat, "outcome")[-1]["number"]
    (shown,) = person.get(f"conversations/{chat}/turns/{turn}/diff/")["artifacts"]
    assert (shown["kind"], shown["version"]) == ("data", 2)


def test_a_call_that_is_repeated_after_a_crash_makes_no_second_version(person, chat, worker):
    calls = [call("bash", command="echo 1 > a"), call("present", path="a")]
    run = person.talk(chat, script({"calls": calls}, "Done."))["id"]
    worker.shut_down()
    presented = Entry.objects.get(details__has_key="artifact")
    Entry.objects.filter(number__gt=presented.number).delete()
    Entry.objects.filter(pk=presented.pk).update(status="running", blocks=presented.blocks[:1])
    Run.objects.update(status="running", ended_at=None)
    worker.start()
    assert person.wait(run)["status"] == "completed"
    assert person.entries(chat, "tool")[-1]["status"] == "done"
    assert Version.objects.count() == 1


def test_a_site_downloads_as_a_zip_and_is_served_while_its_reader_may_see_it(
    person, teammate, chat
):
    assert present(person, chat, SITE, "site")["artifact"]["kind"] == "site"
    archive = zipfile.ZipFile(io.BytesIO(download(person, chat).content))
    assert sorted(archive.namelist()) == ["index.html", "js/报告 1.js"]
    assert archive.read("js/报告 1.js") == b"go()\n"

    person.do("PATCH", f"conversations/{chat}/", {"open": True})
    url = teammate.get(f"conversations/{chat}/artifacts/1/preview/")["url"]
    assert Client().get(url)["Content-Security-Policy"].startswith("sandbox allow-scripts;")
    assert Client().get(url.replace("index.html", "js/报告 1.js")).content == b"go()\n"
    assert Client().get(url.replace("/index.html", "x/index.html")).status_code == 404
    person.do("PATCH", f"conversations/{chat}/", {"open": False})
    assert Client().get(url).status_code == 404


def test_the_library_has_what_one_may_see(person, teammate, outsider, chat):
    present(person, chat, "echo 1 > a.md", "a.md")
    present(person, chat, "echo 2 > b.py", "b.py")
    present(person, chat, "echo 3 > a.md", "a.md")
    assert library(person) == [("a.md", 2), ("b.py", 1)]
    assert library(person, f"?workspace={person.workspace_id}&kind=code") == [("b.py", 1)]
    assert library(teammate) == []
    for end in ("", "preview/", "download/"):
        assert teammate.ask("GET", f"conversations/{chat}/artifacts/1/{end}")[0] == 404
    person.do("PATCH", f"conversations/{chat}/", {"open": True})
    assert (len(library(teammate)), library(outsider)) == (2, [])


def test_a_fork_has_its_own_artifacts_of_the_turns_that_it_copied(person, chat):
    present(person, chat, "echo 1 > a", "a")
    first = person.entries(chat, "outcome")[-1]["number"]
    present(person, chat, "echo 2 > a", "a")
    fork = person.post(f"conversations/{chat}/fork/", entry=first)["id"]
    assert download(person, fork).content == b"1\n"
    assert present(person, fork, "echo 3 > a", "a")["artifact"]["version"] == 2
    assert (download(person, chat).content, download(person, fork).content) == (b"2\n", b"3\n")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (":", "does not exist"),
        ("mkdir a", "has no files"),
        ("mkfifo a", "is not a file"),
        ("truncate -s 300M a", "at most"),
        ("mkdir a; touch a/{1..1001}", "at most"),
    ],
)
def test_the_agent_is_told_what_cannot_be_presented(person, chat, command, cause):
    entry = present(person, chat, command, "a")
    assert (entry["status"], entry["artifact"]) == ("failed", None)
    assert cause in entry["blocks"][1]["text"]


def test_a_broken_workbook_says_why_it_has_no_preview(person, chat):
    present(person, chat, "echo no > a.xlsx", "a.xlsx")
    assert "a.xlsx" in person.get(f"conversations/{chat}/artifacts/1/preview/")["problem"]


def test_names_that_are_not_utf8_stay_apart(person, chat):
    present(person, chat, r"mkdir a; echo 1 > a/$'\xe8'; echo 2 > a/$'\xe9'", "a")
    archive = zipfile.ZipFile(io.BytesIO(download(person, chat).content))
    assert sorted(map(archive.read, archive.namelist())) == [b"1\n", b"2\n"]
    url = person.get(f"conversations/{chat}/artifacts/1/preview/")["url"]
    assert Client().get(url).content == b"1\n"
