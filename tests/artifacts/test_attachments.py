"""Files are uploaded, sent with messages, shown to the model and copied to the sandbox."""

import json
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from artifacts.uploads import TOO_LARGE, forget_unsent
from conversations.models import Attachment, Conversation
from providers.actions import add_model
from sandboxes.streams import Channel, CutOffError
from tests.artifacts import samples
from tests.factories import ProviderFactory, served_model
from tests.scripted import call, script
from tests.scripted.files import files_in
from workspaces.models import Project


def client(person):
    return Client(headers={"Authorization": f"Bearer {person.token}"})


def try_upload(person, name, data, **headers):
    form = {"workspace": person.workspace_id, "file": SimpleUploadedFile(name, data)}
    answer = client(person).post("/api/v1/files/", form, headers=headers)
    return answer.status_code, answer.json()


def upload(person, name="notes.txt", data=b"The code is 4711."):
    status, file = try_upload(person, name, data)
    assert status == 201, file
    return file["id"]


def refusal(person, conversation, **body):
    return person.ask("POST", f"conversations/{conversation}/messages/", body)[1].get("code")


def told(scripted):
    return json.dumps(scripted.turn_requests[-1].body["messages"][1:], ensure_ascii=False)


def output(person, conversation, command, **fields):
    person.talk(conversation, script({"calls": [call("bash", command=command)]}, "Done."), **fields)
    return person.entries(conversation, "tool")[-1]["blocks"][1]["text"]


def names(holder):
    return [file["name"] for file in holder["files"]]


def test_a_file_is_seen_by_its_uploader_then_by_the_conversations_readers(
    person, teammate, outsider, model
):
    file, conversation = upload(person, "../报告 (1).TXT"), person.start()
    address = f"/api/v1/files/{file}/download/"
    assert refusal(teammate, teammate.start(), files=[file]) == "unknown_file"
    person.send(conversation, "", files=[file])
    assert client(teammate).get(address).status_code == 404
    person.do("PATCH", f"conversations/{conversation}/", {"open": True})
    answer = client(teammate).get(address)
    assert answer.getvalue() == b"The code is 4711."
    assert answer["Content-Disposition"].endswith("''%E6%8A%A5%E5%91%8A%20%281%29.TXT")
    assert client(outsider).get(address).status_code == 404
    person.do("DELETE", f"conversations/{conversation}/")
    assert client(person).get(address).status_code == 404


def test_an_upload_is_idempotent_and_limited(person, settings):
    key = {"Idempotency-Key": "one"}
    first = try_upload(person, "a.txt", b"one", **key)
    assert try_upload(person, "a.txt", b"one", **key) == first
    assert try_upload(person, "a.txt", b"two", **key)[1]["code"] == "key_reused"
    settings.MAX_ATTACHMENT_BYTES = 2
    assert try_upload(person, "a.txt", b"one")[0] == 413
    assert TOO_LARGE.__traceback__ is None  # Or it would keep every refused file for ever.


def test_files_wait_in_up_next_and_follow_their_row(person, model, sandbox_host):
    conversation, file = person.start(), upload(person)
    person.send(conversation, "First")
    assert refusal(person, conversation, text="/compact", files=[file]) == "command_with_files"
    many = [f"00000000-0000-0000-0000-{number:012}" for number in range(21)]
    assert refusal(person, conversation, files=many) == "too_many_files"
    person.send(conversation, "Read it", files=[file], steer=True)
    address = person.row(conversation, "Read it")
    (row,) = person.do("PATCH", address, {"text": "Read it all"})["queue"]
    assert (row["status"], row["steerable"], names(row)) == ("waiting", False, ["notes.txt"])
    assert names(person.post(f"{address}aside/")["entries"][0]) == ["notes.txt"]


def test_a_rerun_and_a_fork_keep_the_files(person, teammate, worker, scripted):
    conversation, file = person.start(open=True, permissions="auto"), upload(person)
    person.talk(conversation, "", files=[file])
    person.wait(person.post(f"conversations/{conversation}/rerun/", entry=1, text="Again")["run"])
    assert told(scripted).count("4711") == 1
    fork = teammate.post(f"conversations/{conversation}/fork/")["id"]
    person.do("PATCH", f"conversations/{conversation}/", {"open": False})
    assert teammate.get(f"files/{file}/")["name"] == "notes.txt"
    assert output(teammate, fork, "cat attachments/*/notes.txt") == "The code is 4711."


def test_what_a_model_cannot_read_is_refused_or_becomes_text_or_a_note(person, worker, scripted):
    served_model(scripted, "seeing", reads_images=True, reads_pdfs=True)
    conversation, picture = person.start(), upload(person, "a.png", samples.picture())
    pdf = upload(person, "a.pdf", samples.pdf("Net 30 days"))
    scan = upload(person, "scan.pdf", samples.pdf(""))
    assert refusal(person, conversation, files=[picture]) == "model_cannot_read"
    assert refusal(person, conversation, files=[scan]) == "model_cannot_read"
    person.talk(conversation, "Look", files=[picture, pdf, scan], model="seeing")
    assert len(files_in(scripted.turn_requests[-1].body)) == 3
    assert person.talk(conversation, "And now?", model="scripted")["status"] == "completed"
    assert files_in(scripted.turn_requests[-1].body) == []
    assert "Net 30 days" in told(scripted) and told(scripted).count("cannot read its kind") == 2


def test_a_long_table_goes_as_a_beginning_and_whole_as_utf8_to_the_sandbox(
    person, worker, scripted
):
    table = "".join(f"Müller {number};Köln;{number},50 €\n" for number in range(20_000))
    conversation = person.start(permissions="auto")
    files = [upload(person, "a b.csv", table.encode("cp1252")), upload(person, "a b.csv")]
    command = "tail -qn1 attachments/*/*.csv; git init -q; git status --short"
    printed = output(person, conversation, command, files=files)
    assert "Müller 19999;Köln;19999,50 €" in printed and "4711" in printed and "??" not in printed
    first = json.dumps(scripted.turn_requests[0].body["messages"][1:], ensure_ascii=False)
    assert "20,000 lines, read as Windows-1252, separated by semicolons" in first
    assert "€\\n[Only the beginning is shown" in first and len(first) < 30_000
    assert told(scripted).startswith(first[:-1])
    output(person, conversation, "rm -r attachments")
    assert output(person, conversation, "ls; echo end") == "end"


def test_placing_again_after_a_crash_overwrites_nothing(person, worker):
    conversation, file = person.start(permissions="auto"), upload(person)
    person.talk(conversation, "Keep this", files=[file])
    due = Conversation.objects.get().unplaced
    output(person, conversation, "echo edited | tee attachments/*/notes.txt")
    Conversation.objects.update(unplaced=due)
    assert output(person, conversation, "cat attachments/*/notes.txt") == "edited"


def test_a_copy_that_is_cut_off_is_made_by_the_next_call(person, worker, monkeypatch):
    async def cut_off(channel, chunks):
        raise CutOffError

    conversation, file = person.start(permissions="auto"), upload(person)
    with monkeypatch.context() as patch:
        patch.setattr(Channel, "send_frames", cut_off)
        assert "Nothing ran. The transfer" in output(person, conversation, ":", files=[file])
    assert output(person, conversation, "cat attachments/*/notes.txt") == "The code is 4711."


def test_an_open_project_gets_a_private_file_only_by_agreement(person, worker, scripted):
    project = Project.objects.create(workspace=person.workspace, creator=person.user, name="Ours")
    conversation = person.start(project=str(project.pk), permissions="auto")
    person.talk(conversation, "Before it opened", files=[upload(person, "early.txt")])
    Project.objects.update(open=True)
    person.talk(conversation, "Mine", files=[upload(person, "mine.txt")])
    assert "Not in the sandbox" in told(scripted)
    agreed = {"files": [upload(person, "ours.txt")], "copy_files": True}
    assert output(person, conversation, "ls attachments/*", **agreed) == "ours.txt"


def test_a_summary_is_written_from_the_files_too(person, worker, scripted):
    conversation = person.start()
    person.talk(conversation, "Read it", files=[upload(person)])
    person.talk(conversation, "/compact")
    assert "4711" in json.dumps(scripted.requests[-1].body)


def test_only_old_unsent_files_are_forgotten(person, model):
    sent, unsent = upload(person), Attachment.objects.get(pk=upload(person))
    person.send(person.start(), "", files=[sent])
    Attachment.objects.update(created_at=timezone.now() - timedelta(days=31))
    fresh = upload(person)
    forget_unsent()
    assert {str(file.pk) for file in Attachment.objects.all()} == {sent, fresh}
    assert not default_storage.exists(unsent.original)


@pytest.mark.parametrize(
    ("kind", "name", "senses"),
    [
        ("anthropic", "claude-sonnet-4-6", (True, True)),
        ("openai-compatible", "Qwen/Qwen3-VL-8B", (True, False)),
        ("openai-compatible", "deepseek-v4-pro", (False, False)),
    ],
)
def test_well_known_models_declare_what_they_read(person, kind, name, senses):
    add_model(provider=ProviderFactory(kind=kind), name=name, window=9000)
    (model,) = person.get("models/")["results"]
    assert (model["reads_images"], model["reads_pdfs"]) == senses
