"""Archiving freezes, deleting hides, both stop the work, and a restore starts none."""

from conversations.models import Conversation, Run, Task
from tests.scripted import call, script
from tests.services import find_process, wait_until
from workspaces.models import AuditRecord, SitePolicy

PRESENT = {"calls": [call("write", path="a.md", content="A"), call("present", path="a.md")]}


def listed(person, query=""):
    return [row["id"] for row in person.get(f"conversations/?{query}")["results"]]


def code(person, method, path, /, **body):
    return person.ask(method, path, body or None)[1]["code"]


def make_busy(person, conversation, seconds):
    """Give it a background task, a turn that holds, and a row of Up next."""
    task = call("bash", command=f"sleep {seconds}", background=True)
    person.talk(conversation, script({"calls": [task]}, "Begun."))
    wait_until(lambda: find_process(f"sleep {seconds}"))
    person.send(conversation, script({"words": 8, "gate": "half"}))
    person.send(conversation, "Later")


def wait_until_stopped(seconds):
    active = (Run.objects.filter(ended_at=None), Task.objects.filter(event=None))
    wait_until(lambda: not any(each.exists() for each in active))
    assert not find_process(f"sleep {seconds}")


def test_archiving_stops_its_work_and_refuses_every_change(person, worker):
    conversation = person.start(permissions="auto")
    path = f"conversations/{conversation}/"
    person.talk(conversation, script(PRESENT, "Done."))
    turn = person.entries(conversation, "outcome")[0]
    person.do("PUT", f"{path}turns/{turn['number']}/bookmark/")
    make_busy(person, conversation, 7101)
    stakes = {"conversations": 1, "runs": 1, "queued": 1, "tasks": 1, "shares": 0}
    assert person.get(f"{path}tidying/") == stakes | {"can_tidy": True}

    assert person.post(f"{path}archive/")["archived"]
    wait_until_stopped(7101)
    assert (listed(person), listed(person, "archived=true")) == ([], [conversation])
    assert (person.queue(conversation), Run.objects.count()) == ([], 3)
    for method, tail, body in (
        ("POST", "messages/", {"text": "More"}),
        ("POST", "rerun/", {"text": "Again", "entry": 1}),
        ("PATCH", "", {"title": "New"}),
        ("PATCH", "", {"project": None}),
        ("POST", f"turns/{turn['number']}/undo/", {}),
        ("POST", "sandbox/restart/", {}),
        ("PUT", "files/text/", {"path": "a.md", "text": "B", "version": "1"}),
    ):
        assert code(person, method, path + tail, **body) == "archived", tail
    assert code(person, "POST", f"runs/{turn['run']}/retry/") == "archived"
    assert person.get(f"{path}files/text/?path=a.md")["text"] == "A"
    assert person.get("bookmarks/")["results"] and person.get("artifacts/")["results"]
    assert not person.post(f"{path}fork/")["archived"]

    assert not person.post(f"{path}restore/")["archived"]
    assert person.talk(conversation, "More")["status"] == "completed"


def test_a_deleted_conversation_is_gone_everywhere_until_it_is_restored(
    person, teammate, admin, worker, web
):
    conversation = person.start(permissions="auto", open=True, title="Walrus")
    path, place = f"conversations/{conversation}/", f"workspace={person.workspace_id}"
    person.talk(conversation, script(PRESENT, "Narwhal."))
    link = person.post(f"{path}shares/")["id"]
    turn = person.entries(conversation, "outcome")[0]["number"]
    for mark in ("pin/", f"turns/{turn}/bookmark/"):
        teammate.do("PUT", path + mark)
    make_busy(person, conversation, 7102)
    tab, sidebar = web.follow(teammate, conversation), web.follow(person, conversation)
    tab.event("change")
    sidebar.event("change")

    def sightings():
        lists = ["conversations/?", "conversations/?q=narwhal&", "conversations/?pinned=true&"]
        lists += ["artifacts/?", "bookmarks/?"]
        return [len(teammate.get(each + place)["results"]) for each in lists]

    assert sightings() == [1] * 5
    assert person.ask("DELETE", f"{path}?keep_shares=true") == (204, None)
    assert tab.event("gone")["conversation"] == sidebar.event("row_gone")["id"] == conversation
    wait_until_stopped(7102)
    assert sightings() == [0] * 5
    for method, tail in (("GET", ""), ("DELETE", ""), ("POST", "restore/"), ("POST", "fork/")):
        assert code(person, method, path + tail) == "not_found"
    assert "Walrus" in admin.page("conversation", "?state=deleted")

    assert "Restored 1 conversation." in admin.act("conversation", "restore", conversation)
    # Winding up told the sidebar of no row, so the first that it hears of is the restored one.
    assert sidebar.event("row")["run_status"] is None
    assert sightings() == [1] * 5
    state = teammate.state(conversation)
    assert (state["run"], state["held"]["code"], Run.objects.count()) == (None, "stopped", 3)
    assert teammate.queue(conversation) == ["Later"]
    assert [each["id"] for each in person.get(f"{path}shares/")["results"]] == [link]

    person.do("DELETE", path)
    assert not Conversation.objects.get().shares.exists()
    logged = AuditRecord.objects.filter(target_id=conversation).order_by("pk")
    actions = ["shared", "deleted", "restored", "unshared", "deleted"]
    assert list(logged.values_list("action", flat=True)) == actions


def test_who_may_archive_delete_and_purge(person, teammate, outsider):
    private, opened = teammate.start(), teammate.start(open=True)
    owners = person.start(open=True)
    archive = f"archived/?workspace={person.workspace_id}"
    for who, conversation, refusal in (
        (person, private, "not_found"),
        (outsider, opened, "not_found"),
        (teammate, owners, "not_yours"),
    ):
        for method, tail in (("DELETE", ""), ("POST", "archive/"), ("POST", "restore/")):
            assert code(who, method, f"conversations/{conversation}/{tail}") == refusal
    assert not teammate.get(f"conversations/{owners}/tidying/")["can_tidy"]
    assert code(teammate, "POST", f"conversations/{private}/purge/") == "not_archived"
    assert code(teammate, "DELETE", f"conversations/{private}/?keep_shares=perhaps") == "invalid"

    def rights(who):
        rows = who.get(archive)["results"]
        return [(row["id"], row["can_restore"], row["can_purge"]) for row in rows]

    for who, conversation in ((teammate, private), (person, opened), (person, owners)):
        who.post(f"conversations/{conversation}/archive/")
    assert rights(person) == [(owners, True, True), (opened, True, False)]
    assert rights(teammate) == [(owners, False, False), (opened, True, True), (private, True, True)]
    assert code(person, "POST", f"conversations/{opened}/purge/") == "not_yours"
    assert code(outsider, "GET", archive) == "not_found"

    place = {"workspace": person.workspace_id}
    policy = SitePolicy.objects.create(purge_reserved=True)
    assert not any(can_purge for *_, can_purge in rights(teammate))
    assert code(teammate, "POST", f"conversations/{private}/purge/") == "purge_reserved"
    assert code(teammate, "POST", "archived/purge/", **place) == "purge_reserved"
    policy.delete()
    assert teammate.post("archived/purge/", **place) == {"done": 2, "more": False}
    assert rights(teammate) == [(owners, False, False)]
