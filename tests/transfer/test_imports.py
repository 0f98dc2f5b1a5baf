"""An import's upload, its limits, and its way through repeats, stops and crashes."""

import json
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from conversations.models import Conversation
from conversations.search import indexing
from conversations.search.models import SearchBlock
from tests.transfer.samples import bring, counts, exchange, titled, upload, zipped
from transfer import imports, reading, storing
from transfer.models import Import


class Killed(BaseException):
    pass


def is_stored(job):
    return default_storage.exists(f"imports/{job['id']}")


def age(**span):
    Import.objects.update(active_at=timezone.now() - timedelta(**span))


def test_a_second_import_adds_only_what_is_new(person, teammate, monkeypatch):
    monkeypatch.setattr("transfer.unpacking.CHUNK_BYTES", 7)
    monkeypatch.setattr("transfer.unpacking.MAX_CONVERSATION_BYTES", 5000)
    odd = "😀" * 9 + "\x01" + "7" * 300
    deep = json.loads("[" * 200 + "]" * 200)
    bad = [exchange("Huge", "x" * 4500), exchange("Deep") | {"more": deep}, 7]
    file = [exchange("One", odd), *bad, exchange("Two")]
    job = bring(person, file)
    assert (*counts(job), job["progress"], is_stored(job)) == ("completed", 2, 0, 3, 1, False)
    assert [each["title"] for each in job["problems"]] == ["Huge", "Deep", ""]
    assert person.entries(titled(person)["One"], "reply")[0]["text"] == odd
    assert counts(bring(person, zipped({"chats.json": file}))) == ("completed", 0, 2, 3)
    assert counts(bring(teammate, file)) == ("completed", 2, 0, 3)

    Conversation.objects.filter(title="Two").update(deleted_at=timezone.now())
    again = [exchange("One", "It went on."), exchange("Two")]
    assert counts(bring(person, again)) == ("completed", 2, 0, 0)


def test_a_file_that_cannot_be_read_says_why(person):
    whole = json.dumps([exchange("One"), exchange("Two")]).encode()
    for content, added, cause in [
        (whole[:-30], 1, "cut short"),
        (b"%PDF-1.7", 0, "not JSON"),
        (b"[%b]" % (b"9" * 5000), 0, "not JSON"),
        (b"[1e-%b]" % (b"9" * 30), 0, "not JSON"),
        (b"[]", 0, "no conversations"),
        ([{"name": "Mine"}] * 50, 0, "not an export"),
        (zipped({"a.png": ""}), 0, "no JSON file"),
        (zipped({"conversations.json": []})[:-9], 0, "zip is damaged"),
    ]:
        job = bring(person, content)
        assert (*counts(job), is_stored(job)) == ("failed", added, 0, 0, False)
        assert cause in job["error"]


def test_it_resumes_after_a_crash_and_ends_at_a_stop(person, monkeypatch):
    save = storing.save

    def dying(rows, digest):
        save(rows, digest)
        if rows.conversation.title in fatal:
            raise Killed

    def crash():
        with pytest.raises(Killed):
            reading.read_waiting()
        reading.read_waiting()  # Nobody takes it until its lease has lapsed.
        age(minutes=1)

    monkeypatch.setattr(storing, "save", dying)
    fatal, address = {"1"}, upload(person, [exchange(str(n)) for n in range(3)])
    crash()
    assert counts(person.get(address)) == ("reading", 1, 0, 0)
    another = {"workspace": person.workspace_id, "size": 2}
    assert person.ask("POST", "imports/", another)[1]["code"] == "busy"
    fatal = {"Poison"}
    reading.read_waiting()
    assert counts(person.get(address)) == ("completed", 3, 0, 0)

    address = upload(person, [exchange("Poison")])
    for _ in range(3):
        crash()
    reading.read_waiting()
    assert "died 3 times" in person.get(address)["error"]

    address = upload(person, [exchange("Late")])
    rows_for = storing.rows_for
    monkeypatch.setattr(
        storing, "rows_for", lambda *given: person.post(f"{address}stop/") and rows_for(*given)
    )
    reading.read_waiting()
    assert (person.get(address)["status"], is_stored(person.get(address))) == ("stopped", False)
    assert sorted(titled(person)) == ["0", "1", "2"]


def test_an_upload_comes_in_order_and_belongs_to_its_sender(person, teammate, outsider):
    def begin(who, size):
        return who.ask("POST", "imports/", {"workspace": person.workspace_id, "size": size})

    assert [begin(outsider, 2)[0], begin(person, 0)[0], begin(person, 5 << 30)[0]] == [
        404,
        400,
        413,
    ]
    data = json.dumps([exchange("Long", "word " * 430_000)]).encode()
    abandoned, job = begin(person, 2)[1], begin(person, len(data))[1]
    assert person.get(f"imports/{abandoned['id']}/")["status"] == "stopped"
    address, size = f"imports/{job['id']}/", job["part_size"]

    def put(number, part, who=person):
        answer = who.ask("PUT", f"{address}parts/{number}/", part)[1]
        return answer.get("code") or answer["status"]

    assert [put(1, data[size:]), put(0, b"["), put(0, b"[", teammate)] == [
        "gap",
        "invalid",
        "not_found",
    ]
    assert [put(0, data[:size]), put(0, data[:size])] == ["uploading", "uploading"]
    assert put(1, data[size:]) == "queued"
    assert teammate.get("imports/")["results"] == []
    reading.read_waiting()
    assert counts(person.get(address)) == ("completed", 1, 0, 0)

    job = begin(person, len(data))[1]
    address = f"imports/{job['id']}/"
    assert put(0, data[:size]) == "uploading" and is_stored(job)
    age(hours=2)
    imports.sweep()
    assert (put(1, data[size:]), is_stored(job)) == ("not_uploading", False)

    address = upload(teammate, [exchange("Theirs")])
    teammate.member.delete()
    reading.read_waiting()
    assert counts(vars(Import.objects.get(importer=teammate.user))) == ("failed", 0, 0, 0)


def test_indexing_holds_no_transaction_open_and_passes_over_pictures(person, monkeypatch):
    pack, in_transaction = indexing.pack, set()
    monkeypatch.setattr(
        indexing,
        "pack",
        lambda texts: in_transaction.add(connection.in_atomic_block) or pack(texts),
    )
    bring(person, [exchange("One", f"![](data:image/png;base64,{'aB3/' * 5000}) sunset")])
    assert (in_transaction, SearchBlock.objects.count()) == ({False}, 2)
    assert len(person.get("conversations/?q=sunset")["results"]) == 1
