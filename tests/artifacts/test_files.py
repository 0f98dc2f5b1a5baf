"""The REST API for a sandbox's files."""

import io
import tarfile
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.test import Client

from tests.artifacts import samples

pytestmark = pytest.mark.usefixtures("sandbox_host")


class Files:
    def __init__(self, person, owner):
        self.person, self.root = person, f"{owner}/files/"

    def at(self, what, **query):
        return f"{self.root}{what}?{urlencode(query)}"

    def upload(self, name, data, **fields):
        address = f"{self.root}uploads/{uuid4()}/"
        self.person.do("PUT", f"{address}?offset=0", data)
        return self.person.post(address, name=name, size=len(data), **fields)

    def fetch(self, path, what="content/", inline=False, **headers):
        headers["Authorization"] = f"Bearer {self.person.token}"
        return Client().get(f"/api/v1/{self.at(what, path=path, inline=inline)}", headers=headers)

    def names(self, path=""):
        return [file["name"] for file in self.person.get(self.at("", path=path))["files"]]

    def save(self, path, text, version):
        fields = {"path": path, "text": text, "version": version}
        return self.person.ask("PUT", f"{self.root}text/", fields)


@pytest.fixture
def files(person):
    return Files(person, f"conversations/{person.start()}")


def test_names_are_kept_for_display_safe_on_disk_and_right_in_downloads(files):
    given = ["报告 (1).PDF", "../x", "x", "..", 'C:\\a "b"\r\n.txt', "长" * 200 + ".csv"]
    kept = ["报告 (1).PDF", "x", "x (2)", "file", 'a "b"__.txt', "长" * 83 + ".csv"]
    assert [files.upload(name, name.encode())["path"] for name in given] == kept
    assert sorted(files.names()) == sorted(kept)
    assert [files.fetch(name).content.decode() for name in kept] == given
    assert files.fetch(kept[0])["Content-Disposition"] == (
        "attachment; filename=\"__ (1).PDF\"; filename*=UTF-8''%E6%8A%A5%E5%91%8A%20%281%29.PDF"
    )
    for outside in ("../x", "/etc/passwd", "a\0"):
        assert files.fetch(outside).status_code in (400, 404)


def test_a_workbook_previews_as_its_sheets_or_says_why_not(files, person, outsider):
    files.upload("a.xlsx", samples.workbook())
    files.upload("b.xlsx", b"text")
    good, bad = (files.at("preview/", path=name) for name in ("a.xlsx", "b.xlsx"))
    assert person.get(good)["sheets"][1]["rows"] == [["Zürich", "007", "TRUE"]]
    assert "not a workbook" in person.get(bad)["problem"]
    assert outsider.ask("GET", good)[0] == 404


def test_an_upload_appears_once_and_only_when_whole(files, person):
    address, finish = f"{files.root}uploads/{uuid4()}/", {"name": "a", "folder": "in", "size": 6}
    for _ in range(2):
        assert person.do("PUT", f"{address}?offset=0", b"abc") == {"size": 3}
    assert person.ask("PUT", f"{address}?offset=4", b"ef")[1]["code"] == "gap"
    assert person.ask("PUT", f"{address}?offset={1 << 30}", b"x")[0] == 413
    assert person.ask("POST", address, finish)[1]["code"] == "gap"
    assert files.names() == []

    person.do("PUT", f"{address}?offset=3", b"def")
    assert person.post(address, **finish) == person.post(address, **finish)
    assert files.names("in") == ["a"]
    with tarfile.open(fileobj=io.BytesIO(files.fetch("in", "archive/").content)) as archive:
        assert archive.extractfile("a").read() == b"abcdef"


def test_a_file_whose_name_looks_temporary_is_listed(files):
    files.upload(".draft-notes.md", b"mine")
    assert files.names() == [".draft-notes.md"]


def test_a_name_cannot_disguise_its_ending(files):
    assert files.upload("a\u202efdp.exe", b"")["name"] == "a_fdp.exe"


def test_a_cancelled_upload_keeps_nothing(files, person):
    address = f"{files.root}uploads/{uuid4()}/"
    person.do("PUT", f"{address}?offset=0", b"abc")
    person.do("DELETE", address)
    assert person.ask("POST", address, {"name": "a", "size": 3})[1]["code"] == "gap"


def test_an_edit_keeps_the_encoding_and_each_line_end(files, person):
    for encoding, line in {
        "utf-8": "naïve 报告",
        "utf-8-sig": "naïve",
        "utf-16": "naïve 报告",
        "cp1252": "Café crème; Müller; 12 €",
        "gbk": "姓名,城市,销售额,这是一个中文的报告",
        "cp932": "名前,都市,これは日本語のレポートです",
    }.items():
        files.upload(encoding, f"{line}\r\nold\r\nodd\nlast".encode(encoding))
        opened = person.get(files.at("text/", path=encoding))
        assert opened["text"] == f"{line}\nold\nodd\nlast"
        files.save(encoding, opened["text"].replace("old", "a\nb"), opened["version"])
        assert files.fetch(encoding).content == f"{line}\r\na\r\nb\r\nodd\nlast".encode(encoding)


def test_an_edit_that_would_lose_something_is_refused(files, person):
    opened = files.upload("a", "Café crème, Müller".encode("cp1252"))
    assert files.save("a", "报告", opened["version"])[1]["code"] == "unencodable"
    files.upload("a", b"theirs", replace=True)
    assert files.save("a", "mine", opened["version"])[1]["code"] == "changed"
    assert files.fetch("a").content == b"theirs"
    for code, data in {"not_text": b"\x89PNG\0\0", "too_large": b"a" * 2**21}.items():
        files.upload(code, data)
        assert person.ask("GET", files.at("text/", path=code))[1]["code"] == code


def test_a_range_is_served(files):
    files.upload("a.mp4", b"0123456789")
    for asked, part in {"2-4": b"234", "7-": b"789", "-2": b"89", "8-99": b"89"}.items():
        answer = files.fetch("a.mp4", Range=f"bytes={asked}", Accept="video/mp4")
        assert (answer.status_code, answer.content) == (206, part)
    assert answer["Content-Range"] == "bytes 8-9/10"
    assert files.fetch("a.mp4", Range="bytes=10-").status_code == 416


def test_an_uploaded_script_cannot_be_loaded_as_the_apps_own(files):
    files.upload("a.js", b"run()")
    answer = files.fetch("a.js", inline=True)
    assert answer["Content-Type"].startswith("text/plain")
    assert answer["X-Content-Type-Options"] == "nosniff"


def test_only_those_who_see_the_conversation_or_project_reach_its_files(person, teammate, outsider):
    project = person.post("projects/", workspace=person.workspace_id, name="Shop", open=True)["id"]
    personal = person.post("projects/", workspace=person.workspace_id, name="Own", open=False)["id"]
    Files(person, f"conversations/{person.start(project=project)}").upload("a", b"1")
    assert Files(teammate, f"projects/{project}").names() == ["a"]

    upload = f"uploads/{uuid4()}/"
    calls = [("GET", what) for what in ("", "info/", "content/", "archive/", "text/")]
    calls += [("PUT", "text/"), ("PUT", upload), ("POST", upload), ("DELETE", upload)]
    body = {"path": "a", "text": "", "version": "1", "name": "a", "size": 0}
    for stranger, owner in [
        (outsider, f"projects/{project}"),
        (teammate, f"projects/{personal}"),
        (teammate, f"conversations/{person.start()}"),
    ]:
        for method, what in calls:
            status, answer = stranger.ask(method, f"{owner}/files/{what}?path=a&offset=0", body)
            assert (status, "may not see" in answer["message"]) == (404, True)
