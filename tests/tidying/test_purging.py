"""A purge leaves no word of the conversation, spares what others use, and outlasts a crash."""

import zlib
from contextlib import suppress

import pytest
from django.conf import settings
from django.db import connection

from conversations.models import Attachment, Conversation, Run, Task
from core import home
from cubeplex.tidying import erasing
from providers.models import Usage
from sandboxes.instances import Instance
from tests.artifacts.test_attachments import client, try_upload, upload
from tests.scripted import call, script
from tests.services import wait_until
from tests.workspaces.test_projects import make
from workspaces.models import AuditRecord, User

# PostgreSQL keeps dead rows until it reuses their space, so its tables are read instead.
DATABASE = home.HOME / "postgres"


def places_holding(word):
    """The home is shared, so what other tests left before this one began is not read."""
    found, began = set(), User.objects.earliest("created_at").created_at.timestamp() - 1
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(
                f"SELECT 1 FROM {table} t WHERE t::text ILIKE %s OR t::text LIKE %s LIMIT 1",
                [f"%{word}%", f"%{word.encode().hex()}%"],
            )
            found |= {table for _ in cursor.fetchall()}
    for path in home.HOME.rglob("*"):
        if path.is_relative_to(DATABASE) or path.is_symlink():
            continue
        if path.is_file() and path.stat().st_ctime > began:
            content = path.read_bytes()
            with suppress(zlib.error):  # A snapshot's objects.
                content = zlib.decompress(content)
            if word.encode() in content or word in str(path):
                found.add(path)
    return found


def work(person, conversation, word, **fields):
    """Leave the word in a file, an artifact, a command's log and a task's."""
    calls = [
        call("bash", command=f"echo {word} | tee {word}.md ~/note; mkdir -m 500 shut-{word}"),
        call("present", path=f"{word}.md", title=word),
        call("bash", command=f"echo {word}", background=True),
    ]
    person.talk(conversation, script({"calls": calls}, word), **fields)
    tasks = Task.objects.filter(conversation=conversation, event=None)
    wait_until(lambda: not tasks.exists() and not person.state(conversation)["run"])


def test_a_marker_written_after_the_last_fork_is_nowhere_after_a_purge_that_was_cut(
    person, admin, worker, monkeypatch
):
    word, project = "zq7marker", make(person)
    conversation = person.start(permissions="auto")
    path = f"conversations/{conversation}/"
    shared = upload(person)
    work(person, conversation, "early", files=[shared])
    fork = person.post(f"{path}fork/")["id"]
    before = person.state(fork)

    file = try_upload(person, f"{word}.txt", word.encode(), **{"Idempotency-Key": "file"})[1]
    work(person, conversation, word, files=[file["id"]])
    person.do("PATCH", path, {"title": word, "project": project})
    person.talk(conversation, script({"calls": [call("bash", command=f"echo {word}; >kept")]}))
    person.do("PATCH", path, {"project": None})
    person.post(f"{path}shares/", detailed=True)
    person.send(conversation, script({"words": 8, "gate": "half"}))
    repeatable = ("POST", f"{path}messages/", {"text": word})
    person.do(*repeatable, **{"Idempotency-Key": "message"})
    wait_until(lambda: person.get(f"conversations/?q={word}")["results"])
    holders = {str(place) for place in places_holding(word)}
    for part in ("idempotency", "search", "share", "attachments/", "artifacts/", "snapshots/"):
        assert any(part in place for place in holders), part
    assert any(f"{project}/logs" in place for place in holders)

    assert "It stops 1 run" in admin.act("conversation", "purge", conversation)
    assert person.state(conversation)["run"]
    worker.shut_down()
    admin.act("conversation", "purge", conversation, confirmed="")
    assert "cannot be restored" in admin.act("conversation", "restore", conversation)
    worker.start()
    wait_until(lambda: not Run.objects.filter(ended_at=None).exists())
    usage = Usage.objects.count()

    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(erasing.discarding, "discard_attachments", die)
        erasing.finish_purges()
    assert "Being purged" in admin.page("conversation", f"?q={conversation}")
    erasing.finish_purges()

    assert places_holding(word) == set()
    assert Usage.objects.count() == usage > 0
    assert AuditRecord.objects.filter(action="purged", target_id=conversation).count() == 1
    assert (Instance(project).workspace / "kept").exists()
    assert person.state(fork) == before
    (task,) = person.get(f"conversations/{fork}/tasks/")["results"]
    assert person.get(f"conversations/{fork}/tasks/{task['number']}/output/")["text"] == "early\n"
    assert person.get(f"conversations/{fork}/files/text/?path=early.md")["text"] == "early\n"
    for address, content in (
        (f"files/{shared}/download/", b"The code is 4711."),
        (f"conversations/{fork}/artifacts/1/download/", b"early\n"),
    ):
        assert client(person).get(f"/api/v1/{address}").getvalue() == content

    person.post(f"conversations/{fork}/archive/")
    person.post(f"conversations/{fork}/purge/")
    erasing.finish_purges()
    assert not Conversation.objects.exists() and not Attachment.objects.exists()
    assert not Instance(conversation).folder.exists() and not Instance(fork).folder.exists()
    assert not (settings.MEDIA_ROOT / "artifacts" / conversation).exists()
    assert not list((settings.MEDIA_ROOT / "attachments").glob(f"{shared}*"))


def test_erasing_waits_for_work_to_stop_and_a_repeated_call_makes_nothing_anew(
    person, admin, model, sandbox_host
):
    creating = ("POST", "conversations/", {"workspace": person.workspace_id, "title": "Once"})
    conversation = person.do(*creating, **{"Idempotency-Key": "once"})["id"]
    person.send(conversation, "Hello")
    Run.objects.update(lease_until="2999-01-01T00:00Z")  # A worker has it.
    admin.act("conversation", "purge", conversation, confirmed="")
    erasing.finish_purges()
    assert Run.objects.get().status == "stopping"

    Run.objects.update(status="stopped", ended_at="2000-01-01T00:00Z")
    erasing.finish_purges()
    assert person.ask(*creating, **{"Idempotency-Key": "once"})[0] == 410
    assert not Conversation.objects.exists()


def test_a_purge_that_faults_holds_up_no_other(person, admin, sandbox_host, monkeypatch):
    stuck, other = person.start(), person.start()
    admin.act("conversation", "purge", stuck, other, confirmed="")

    def discard(conversation):
        if str(conversation.pk) == stuck:
            raise ValueError

    monkeypatch.setattr(erasing.discarding, "discard_artifacts", discard)
    erasing.finish_purges()
    assert str(Conversation.objects.get().pk) == stuck
