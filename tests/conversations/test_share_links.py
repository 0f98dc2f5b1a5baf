"""A share link shows its snapshot, nothing later and nothing private, until it is revoked."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from conversations.models import Conversation, Entry
from conversations.shares import actions
from conversations.shares.models import SharePage
from cubeplex.tidying.purging import purge_conversation
from tests.scripted import script
from workspaces.models import AuditRecord, Project, SitePolicy, User


def block(type, text, name=""):
    return {"type": type, "text": text, "name": name}


def call(name, result, status="done", **arguments):
    blocks = [block("call", json.dumps(arguments), name), block("result", result)]
    return {"kind": "tool", "status": status, "blocks": blocks}


def said(text, kind="message", **fields):
    return {"kind": kind, "blocks": [block("text", text)], **fields}


def written(person, *entries, **fields):
    conversation = person.start(**fields)
    Entry.objects.bulk_create(
        Entry(conversation_id=conversation, number=number, seq=1, **entry)
        for number, entry in enumerate(entries, 1)
    )
    return conversation


def share(person, conversation, **fields):
    return person.post(f"conversations/{conversation}/shares/", **fields)["id"]


def anonymously(link):
    """The statuses of the snapshot and of its page."""
    paths = (f"/api/v1/shares/{link}/snapshot/", f"/s/{link}")
    return tuple(Client().get(path).status_code for path in paths)


@pytest.fixture
def built(monkeypatch, tmp_path):
    """Stands in for the web app's build."""
    (manifest := tmp_path / "manifest.json").write_text('{"a": {"name": "main", "file": "a.js"}}')
    monkeypatch.setattr("cubeplex.shell.MANIFEST", manifest)


def test_a_snapshot_shows_nothing_later(person, outsider, worker, scripted):
    conversation = person.start(title="Before")
    run = person.send(conversation, script("Early"))
    person.wait(run)
    link = share(person, conversation)
    seen = outsider.get(f"shares/{link}/snapshot/")
    assert [each["kind"] for each in seen["results"]] == ["message", "reply"]
    assert (seen["title"], seen["results"][1]["blocks"][0]["text"]) == ("Before", "Early")
    assert run not in str(seen) and conversation not in str(seen)

    person.do("PATCH", f"conversations/{conversation}/", {"title": "After"})
    person.do("PATCH", "me/", {"name": "Renamed"})
    person.wait(person.post(f"conversations/{conversation}/rerun/", entry=1, text="Edited")["run"])
    assert outsider.get(f"shares/{link}/snapshot/") == seen
    assert "Early" not in str(outsider.get(f"shares/{share(person, conversation)}/snapshot/"))


def test_a_snapshot_holds_only_what_is_meant_for_its_readers(person):
    SitePolicy.objects.create(public_shares=True)
    secret = 'PRIVATE"key'
    project = Project.objects.create(
        workspace=person.workspace, creator=person.user, secrets=json.dumps({"KEY": secret})
    )
    file = {"file": {"id": "PRIVATE", "name": "plan.pdf"}, "text": "PRIVATE", "path": "PRIVATE"}
    thought = block("thinking", "DETAIL-thought") | {"signature": "PRIVATE"}
    conversation = written(
        person,
        said(f"Use {secret}", author=person.user, details={"files": [file], "note": "PRIVATE"}),
        {"kind": "reply", "blocks": [thought, block("text", "Hello"), block("call", "PRIVATE")]},
        call("bash", "DETAIL-output", command=f"echo {secret}\nDETAIL-line"),
        call("write", "PRIVATE reason", "denied", path="a.txt", content="PRIVATE"),
        call("reread", "PRIVATE"),
        call("ask", "Which?\nAnswer: This", questions=[{"question": "Which?"}]),
        {"kind": "tool", "status": "failed", "blocks": [block("call", "{PRIVATE", "bash")]},
        call("bash", "", "running", command="PRIVATE"),
        said("PRIVATE", superseded=True),
        said("PRIVATE", status="cancelled"),
        said("PRIVATE", "reply", status="streaming"),
        said("PRIVATE", "summary"),
        said("PRIVATE", "task"),
        said("PRIVATE", "undo"),
        said("PRIVATE", "outcome", status="failed", details={"error": {"raw": "PRIVATE"}}),
        project=str(project.pk),
    )
    plain = Client().get(f"/api/v1/shares/{share(person, conversation, public=True)}/snapshot/")
    full = str(person.get(f"shares/{share(person, conversation, detailed=True)}/snapshot/"))

    for shown in ("Use [secret KEY]", "plan.pdf", "Hello", "echo [secret KEY]", "a.txt", "This"):
        assert shown in plain.text and shown in full
    for hidden in ("PRIVATE", person.user.email, str(person.user.pk)):
        assert hidden not in plain.text + full
    for detail in ("DETAIL-thought", "DETAIL-output", "DETAIL-line", person.user.name):
        assert detail in full and detail not in plain.text
    assert "no-store" in plain["Cache-Control"] and "noindex" in plain["X-Robots-Tag"]


def test_the_public_reads_only_public_links_and_only_while_the_site_allows(person, outsider, built):
    conversation = written(person, said("Hello"))
    refusal = person.ask("POST", f"conversations/{conversation}/shares/", {"public": True})
    assert refusal[1]["code"] == "public_shares_off"
    SitePolicy.objects.create(public_shares=True)
    public, inside = share(person, conversation, public=True), share(person, conversation)
    assert (anonymously(public), anonymously(inside)) == ((200, 200), (401, 302))
    page = Client().get(f"/s/{public}")
    assert not page.cookies and "/api/" not in page.text
    assert "no-store" in page["Cache-Control"] and "noindex" in page["X-Robots-Tag"]

    SitePolicy.objects.update(public_shares=False)
    assert anonymously(public) == (401, 302)
    assert outsider.get(f"shares/{public}/snapshot/")["title"] == "A test"
    person.do("DELETE", f"shares/{public}/")
    assert anonymously(public) == (404, 404)
    assert outsider.ask("GET", f"shares/{public}/snapshot/")[0] == 404
    assert not SharePage.objects.filter(share=public).exists()
    log = AuditRecord.objects.filter(details__link=public, target_id=conversation).order_by("pk")
    assert [each.action for each in log] == ["shared", "unshared"]


def test_who_makes_and_revokes_and_how_long_a_link_lasts(person, teammate, outsider):
    theirs, ours = (written(each, said("Hello"), open=True) for each in (teammate, person))
    assert person.ask("POST", f"conversations/{theirs}/shares/")[0] == 403
    assert outsider.ask("POST", f"conversations/{theirs}/shares/")[0] == 404
    link, our_link = share(teammate, theirs), share(person, ours)
    listing = teammate.get(f"conversations/{ours}/shares/")
    assert [each["path"] for each in listing["results"]] == [f"/s/{our_link}"]
    assert not listing["can_share"] and not listing["can_revoke"]
    assert teammate.ask("DELETE", f"shares/{our_link}/")[0] == 403
    assert outsider.ask("DELETE", f"shares/{link}/")[0] == 404
    person.do("DELETE", f"shares/{share(teammate, theirs)}/")  # As an admin of the workspace.

    teammate.do("DELETE", f"conversations/{theirs}/?keep_shares=true")
    assert outsider.ask("GET", f"shares/{link}/snapshot/")[0] == 200
    assert [each["id"] for each in teammate.get("shares/")["results"]] == [link]
    teammate.member.delete()
    assert outsider.ask("GET", f"shares/{link}/snapshot/")[0] == 404
    teammate.do("DELETE", f"shares/{link}/")
    person.do("DELETE", f"conversations/{ours}/")
    assert outsider.ask("GET", f"shares/{our_link}/snapshot/")[0] == 404

    kept = written(person, said("Hello"))
    link = share(person, kept)
    person.do("DELETE", f"conversations/{kept}/?keep_shares=true")
    purge_conversation(conversation=Conversation.objects.get(pk=kept), by=person.user)
    assert outsider.ask("GET", f"shares/{link}/snapshot/")[0] == 404
    assert not SharePage.objects.exists()


def test_a_long_snapshot_is_paged_and_limits_are_stated(
    person, django_assert_num_queries, monkeypatch
):
    conversation = written(person, *(said(str(number)) for number in range(260)))
    path, texts = f"shares/{share(person, conversation)}/snapshot/", []
    while path:
        with django_assert_num_queries(3):
            page = person.get(path)
        texts += [each["blocks"][0]["text"] for each in page["results"]]
        path = (page["next"] or "").partition("/api/v1/")[2]
    assert texts == [str(number) for number in range(260)]

    assert person.ask("POST", f"conversations/{person.start()}/shares/")[1]["code"] == "empty"
    monkeypatch.setattr("conversations.shares.actions.MOST_LINKS", 1)
    assert person.ask("POST", f"conversations/{conversation}/shares/")[0] == 409
    (only,) = person.get("shares/")["results"]
    for number, status in (("7", 404), ("9" * 30, 404), ("x", 400)):
        assert person.ask("GET", f"shares/{only['id']}/snapshot/?page={number}")[0] == status


def test_copying_holds_up_no_change_and_a_delete_meanwhile_leaves_no_link(person, monkeypatch):
    conversation, copy = written(person, said("Hello")), actions.shared_entries

    def delete():
        try:
            person.do("DELETE", f"conversations/{conversation}/")
        finally:
            connection.close()

    def interrupted(*args):
        yield from copy(*args)
        elsewhere.submit(delete).result(timeout=20)

    monkeypatch.setattr(actions, "shared_entries", interrupted)
    with ThreadPoolExecutor() as elsewhere:
        assert person.ask("POST", f"conversations/{conversation}/shares/")[0] == 404
    assert not SharePage.objects.exists()


def test_a_site_admins_reading_is_audited_and_nobody_elses(person, teammate, outsider):
    conversation = written(person, said("Hello"))
    link = share(person, conversation)
    User.objects.exclude(pk=teammate.user.pk).update(site_admin=True)
    for reader in (person, teammate, outsider):
        reader.get(f"shares/{link}/snapshot/")
    reads = AuditRecord.objects.filter(action="read").values_list("actor", "target_id")
    assert list(reads) == [(outsider.user.email, str(conversation))]
